#include "core/space/design.h"
#include "tests/check_main.h"
#include "tests/core/space/spaces.h"

#include <math.h>
#include <string.h>

/* Valid unit points, from a region of their own as in an ask. */
static double *ask(const kg_space *space, kg_design design, size_t count)
{
    kg_region *region = kg_region_create(arena, space, NULL);
    kg_point_set *used = kg_point_set_create(arena, space->count, design.taken_count + count);
    for (size_t t = 0; t < design.taken_count; t++)
        kg_point_set_add(used, &design.taken[t * space->count]);
    double *units = kg_doubles(arena, count * space->count);
    ck_assert_uint_eq(kg_design_next(arena, region, &design, used, count, units), count);
    for (size_t i = 0; i < count; i++)
        checked_natural(region, NULL, &units[i * space->count]);
    return units;
}

static double least_distance(const double *units, size_t count, size_t dimension)
{
    double least = INFINITY;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < a; b++) {
            double distance = 0;
            for (size_t v = 0; v < dimension; v++)
                distance = hypot(distance, units[a * dimension + v] - units[b * dimension + v]);
            least = fmin(least, distance);
        }
    }
    return least;
}

/* Whether a grid over the first two of some coordinates has one point in each cell. */
static bool fills_grid(const double *units, size_t dimension, size_t across, size_t down)
{
    bool *filled = kg_alloc(arena, across * down, sizeof(bool));
    for (size_t i = 0; i < across * down; i++) {
        const double *unit = &units[i * dimension];
        const size_t row = down > 1 ? (size_t)(unit[1] * (double)down) : 0;
        bool *cell = &filled[row * across + (size_t)(unit[0] * (double)across)];
        if (*cell || unit[0] <= 0)
            return false;
        *cell = true;
    }
    return true;
}

START_TEST(each_design_is_stratified_in_a_thousand_variables)
{
    const kg_space space = space_of(1000, FLOAT(0, 1));
    const double *units = ask(&space, (kg_design){.kind = (kg_design_kind)_i, .size = 64}, 64);
    for (size_t v = 0; v < space.count; v++)
        ck_assert(fills_grid(&units[v], space.count, 64, 1));
}
END_TEST

START_TEST(each_design_is_the_same_asked_whole_or_in_turn)
{
    const kg_space spaces[] = {space_of(3, FLOAT(0, 1)), space_of(2, INT(0, 3)), mixture_of(5, 0)};
    for (size_t s = 0; s < COUNT_OF(spaces); s++) {
        const size_t dimension = spaces[s].count;
        kg_design design = {.kind = (kg_design_kind)_i, .seed = 7, .size = 12};
        design.taken = ask(&spaces[s], design, 12);
        for (; design.taken_count < 12; design.taken_count++)
            ck_assert_mem_eq(ask(&spaces[s], design, 1),
                             &design.taken[design.taken_count * dimension],
                             dimension * sizeof(double));
    }
}
END_TEST

START_TEST(sobol_points_form_a_net_that_depends_on_the_seed)
{
    const kg_space space = space_of(2, FLOAT(0, 1));
    kg_design design = {.kind = KG_DESIGN_SOBOL, .size = 64};
    const double *units = ask(&space, design, 64);
    for (size_t across = 1; across <= 64; across *= 2)
        ck_assert(fills_grid(units, 2, across, 64 / across));
    design.seed = 1;
    ck_assert_double_ne(ask(&space, design, 1)[0], units[0]);
}
END_TEST

START_TEST(a_hypercube_is_wider_than_the_best_of_a_hundred_random_ones)
{
    enum { COUNT = 20, DIMENSION = 4 };
    kg_random random = kg_random_stream(1, "hypercubes", 0);
    double plain[COUNT * DIMENSION] = {0}, widest = 0;
    for (int round = 0; round < 100; round++) {
        for (size_t i = 0; i < COUNT; i++) {
            for (size_t v = 0; v < DIMENSION; v++) {
                double *other = &plain[kg_random_below(&random, i + 1) * DIMENSION + v];
                plain[i * DIMENSION + v] = *other;
                *other = ((double)i + 0.5) / COUNT;
            }
        }
        widest = fmax(widest, least_distance(plain, COUNT, DIMENSION));
    }
    const kg_space space = space_of(DIMENSION, FLOAT(0, 1));
    for (uint64_t seed = 0; seed < 10; seed++) {
        const double *units = ask(&space, (kg_design){.seed = seed, .size = COUNT}, COUNT);
        ck_assert_double_gt(least_distance(units, COUNT, DIMENSION), widest);
    }
}
END_TEST

START_TEST(categories_are_balanced)
{
    const kg_space space = space_of(2, FLOAT(0, 1));
    *variable_of(&space, 0) = LEVELS(KG_CATEGORICAL, 3);
    for (uint64_t seed = 0; seed < 20; seed++) {
        const double *units = ask(&space, (kg_design){.seed = seed, .size = 10}, 10);
        size_t counts[3] = {0};
        for (size_t i = 0; i < 10; i++)
            counts[(size_t)units[2 * i]]++;
        ck_assert(counts[0] >= 3 && counts[1] >= 3 && counts[2] >= 3);
    }
}
END_TEST

START_TEST(a_point_from_elsewhere_stands_in_for_the_nearest)
{
    const kg_space space = space_of(1, FLOAT(0, 1));
    double units[8] = {0.3, 0.95};
    const kg_design design = {.size = 8, .taken_count = 2, .taken = units};
    memcpy(&units[2], ask(&space, design, 6), 6 * sizeof(double));
    ck_assert(fills_grid(units, 1, 8, 1));
}
END_TEST

/* The closest pair among 96 uniform points in a cube is about 0.035 apart. */
START_TEST(a_batch_past_the_plan_fills_the_gaps)
{
    const kg_space space = space_of(3, FLOAT(0, 1));
    ck_assert_double_gt(least_distance(ask(&space, (kg_design){.size = 4}, 96), 96, 3), 0.14);
}
END_TEST

START_TEST(a_first_batch_spreads_over_a_simplex)
{
    enum { COUNT = 24, PARTS = 12 };
    const kg_space space = mixture_of(PARTS, 0);
    const double *units = ask(&space, (kg_design){.size = PARTS + 1}, COUNT);
    ck_assert_double_gt(least_distance(units, COUNT, PARTS), 0.2);
    for (size_t v = 0; v < PARTS; v++) {
        double least = 1, most = 0;
        for (size_t i = 0; i < COUNT; i++) {
            least = fmin(least, units[i * PARTS + v]);
            most = fmax(most, units[i * PARTS + v]);
        }
        ck_assert(least > 0 && least < 0.03 && most > 0.15);
    }
}
END_TEST

START_TEST(a_long_history_still_shows_its_gap)
{
    enum { TAKEN = 100000 };
    const kg_space space = space_of(1, FLOAT(0, 1));
    double *taken = kg_doubles(arena, TAKEN);
    for (size_t t = 0; t < TAKEN; t++)
        taken[t] = 0.5 * (double)t / TAKEN;
    const kg_design design = {.size = 4, .taken_count = TAKEN, .taken = taken};
    ck_assert_double_gt(ask(&space, design, 1)[0], 0.7);
}
END_TEST

static kg_status plan_first_point(void *space)
{
    const size_t dimension = ((const kg_space *)space)->count;
    kg_point_set *used = kg_point_set_create(arena, dimension, 1);
    double *unit = kg_doubles(arena, dimension);
    const kg_design design = {.size = 400};
    arena->limit = arena->held + kg_design_bytes(space, design.size);
    kg_region *region = kg_region_create(arena, space, NULL);
    return kg_design_next(arena, region, &design, used, 1, unit) ? KG_OK : KG_EXHAUSTED;
}

START_TEST(a_design_fits_in_its_stated_memory)
{
    kg_space spaces[] = {space_of(2, FLOAT(0, 1)), mixture_of(1000, 0.001)};
    for (size_t s = 0; s < COUNT_OF(spaces); s++) {
        kg_error error;
        const kg_status status = kg_arena_try(arena, plan_first_point, &spaces[s], &error);
        arena->limit = 0;
        ck_assert_int_eq(status, KG_OK);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_design_fits_in_its_stated_memory);
    tcase_add_loop_test(tests, each_design_is_stratified_in_a_thousand_variables, KG_DESIGN_LHS,
                        KG_DESIGN_SOBOL + 1);
    tcase_add_loop_test(tests, each_design_is_the_same_asked_whole_or_in_turn, KG_DESIGN_LHS,
                        KG_DESIGN_SOBOL + 1);
    tcase_add_test(tests, sobol_points_form_a_net_that_depends_on_the_seed);
    tcase_add_test(tests, a_hypercube_is_wider_than_the_best_of_a_hundred_random_ones);
    tcase_add_test(tests, categories_are_balanced);
    tcase_add_test(tests, a_point_from_elsewhere_stands_in_for_the_nearest);
    tcase_add_test(tests, a_batch_past_the_plan_fills_the_gaps);
    tcase_add_test(tests, a_first_batch_spreads_over_a_simplex);
    tcase_add_test(tests, a_long_history_still_shows_its_gap);
}
