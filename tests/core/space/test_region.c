#include "tests/check_main.h"
#include "tests/core/space/spaces.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 2000 };

/* Valid natural points. */
static double **sample(const kg_space *space, size_t count)
{
    kg_region *region = kg_region_create(arena, space, NULL);
    ck_assert_ptr_nonnull(region);
    kg_random random = kg_random_stream(1, "sample", 0);
    double **points = KG_NEW(arena, double *, count), *unit = kg_doubles(arena, space->count);
    for (size_t i = 0; i < count; i++) {
        kg_region_sample(region, &random, unit);
        points[i] = checked_natural(region, NULL, unit);
    }
    return points;
}

/* To four standard errors. */
static void assert_share_below(double **points, size_t variable, double value, double expected)
{
    double share = 0;
    for (size_t i = 0; i < SAMPLES; i++)
        share += (points[i][variable] < value) / (double)SAMPLES;
    ck_assert_double_eq_tol(share, expected, 4 * sqrt(expected * (1 - expected) / SAMPLES));
}

static void assert_repairs_random_points(const kg_space *space, size_t count)
{
    kg_region *region = kg_region_create(arena, space, NULL);
    ck_assert_ptr_nonnull(region);
    kg_random random = kg_random_stream(1, "repair", 0);
    double *unit = kg_doubles(arena, space->count);
    for (size_t i = 0; i < count; i++) {
        for (size_t v = 0; v < space->count; v++)
            unit[v] = kg_random_uniform(&random);
        ck_assert(kg_region_repair(region, &random, unit));
        checked_natural(region, NULL, unit);
    }
}

static void assert_refused(const kg_space *space, const char *cause)
{
    kg_error error;
    ck_assert_int_eq(kg_space_check(arena, space, &error), KG_INVALID);
    ck_assert_msg(strstr(error.message, cause), "%s", error.message);
}

static size_t count_by_exhaustion(const kg_space *space)
{
    kg_region *region = kg_region_create(arena, space, NULL);
    kg_point_set *used = kg_point_set_create(arena, space->count, SAMPLES);
    kg_random random = kg_random_stream(1, "exhaust", 0);
    for (size_t count = 0;; count++) {
        double *unit = kg_doubles(arena, space->count);
        if (!kg_region_find_unused(region, used, &random, unit))
            return count;
        checked_natural(region, NULL, unit);
        kg_point_set_add(used, unit);
    }
}

/* On a simplex with n corners, a part exceeds x with probability (1 - x)^(n - 1). */
START_TEST(simplices_are_sampled_evenly)
{
    const double totals[][2] = {{1, 1}, {1 - 1e-7, 1}, {-INFINITY, 1}};
    for (size_t t = 0; t < COUNT_OF(totals); t++) {
        kg_space space = space_of(12, FLOAT(0, 1));
        add_linear(&space, NULL, totals[t][0], totals[t][1]);
        double **points = sample(&space, SAMPLES);
        const double dimension = isinf(totals[t][0]) ? 12 : 11;
        for (size_t v = 0; v < 12; v += 11) {
            assert_share_below(points, v, 0.01, 1 - pow(0.99, dimension));
            assert_share_below(points, v, 0.2, 1 - pow(0.8, dimension));
        }
    }
}
END_TEST

/* Of the C(21, 11) ways to deal ten tenths to twelve parts, C(20, 10) give the first none. */
START_TEST(a_stepped_mixture_is_sampled_evenly)
{
    const kg_space space = mixture_of(12, 0.1);
    double **points = sample(&space, SAMPLES);
    assert_share_below(points, 0, 0.05, 11.0 / 21);
    assert_share_below(points, 11, 0.05, 11.0 / 21);
}
END_TEST

/* The least of six ordered uniform numbers exceeds x with probability (1 - x)^6. */
START_TEST(ordered_variables_are_sampled_evenly)
{
    kg_space space = space_of(6, FLOAT(0, 1));
    for (size_t v = 0; v < 5; v++) {
        double weights[6] = {0};
        weights[v] = 1;
        weights[v + 1] = -1;
        add_linear(&space, weights, -INFINITY, 0);
    }
    assert_share_below(sample(&space, SAMPLES), 0, 0.1, 1 - pow(0.9, 6));
}
END_TEST

START_TEST(a_constrained_log_scale_keeps_its_decades)
{
    kg_space space = space_of(2, FLOAT(0, 1));
    *variable_of(&space, 0) = LOG(KG_FLOAT, 1e-19, 1e-14);
    add_linear(&space, (double[]){1e14, 1}, 1, 1);
    assert_share_below(sample(&space, SAMPLES), 0, 1e-17, 0.4);
}
END_TEST

START_TEST(repair_finds_the_nearest_mixture)
{
    const kg_space space = mixture_of(4, 0);
    kg_random random = kg_random_stream(1, "nearest", 0);
    double unit[] = {0.9, 0.5, 0.1, 0.2};
    ck_assert(kg_region_repair(kg_region_create(arena, &space, NULL), &random, unit));
    const double expected[] = {0.7, 0.3, 0, 0};
    for (size_t v = 0; v < space.count; v++)
        ck_assert_double_eq_tol(unit[v], expected[v], 1e-14);
}
END_TEST

START_TEST(awkward_regions_are_found_from_anywhere)
{
    kg_space spaces[] = {
        space_of(2, FLOAT(0, 1)),
        space_of(12, FLOAT(0, 1)),
        space_of(3, FLOAT(-1e308, 1e308)),
        space_of(3, LOG(KG_FLOAT, 1e-19, 1e-14)),
        space_of(3, INT(0, 1e9)),
        mixture_of(6, 0.05),
        mixture_of(12, 0.25),
        mixture_of(1000, 0),
        mixture_of(1000, 0.001),
        space_of(3, LOG(KG_INT, 1, 1e6)),
    };
    add_linear(&spaces[0], (double[]){1, 1}, 1, INFINITY); /* a needle */
    add_linear(&spaces[0], (double[]){1, 1.0001}, -INFINITY, 1.00001);
    add_linear(&spaces[1], NULL, 12, INFINITY); /* one corner */
    add_linear(&spaces[2], (double[]){10, 10, 10}, 1e308, 1e308);
    add_linear(&spaces[3], NULL, 1e-18, 1e-18);
    add_linear(&spaces[4], (double[]){6, 10, 15}, 1e9 + 7, 1e9 + 7);
    add_linear(&spaces[5], (double[]){1, 2, 3, 5, 8, 13}, 4.35, 4.35);
    variable_of(&spaces[6], 0)->step = 0.01;
    add_linear(&spaces[9], NULL, 1000, 1000);
    for (size_t s = 0; s < COUNT_OF(spaces); s++) {
        assert_repairs_random_points(&spaces[s], 30);
        sample(&spaces[s], 3);
    }
}
END_TEST

START_TEST(large_ints_meet_an_equality_exactly)
{
    kg_space space = space_of(2, INT(0, 1e13));
    add_linear(&space, (double[]){2, 3}, 2e13 + 1, 2e13 + 1);
    double **points = sample(&space, 50);
    for (size_t i = 0; i < 50; i++)
        ck_assert_double_eq(2 * points[i][0] + 3 * points[i][1], 2e13 + 1);
    ck_assert(!kg_space_admits(&space, (double[]){1e13, 0}));
}
END_TEST

START_TEST(finite_spaces_run_out_after_their_last_point)
{
    kg_space grid = space_of(2, INT(0, 4));
    variable_of(&grid, 1)->max = 3;
    ck_assert_uint_eq(count_by_exhaustion(&grid), 20);

    const kg_space mixture = mixture_of(12, 0.25);
    ck_assert_uint_eq(count_by_exhaustion(&mixture), 1365); /* C(15, 4) */

    kg_space narrow = space_of(100, INT(0, 1e6));
    add_linear(&narrow, NULL, -INFINITY, 1);
    ck_assert_uint_eq(count_by_exhaustion(&narrow), 101);

    kg_space two_sums = mixture_of(4, 0.1);
    add_linear(&two_sums, (double[]){0, 1, 2, 3}, 1, 1);
    ck_assert_uint_eq(count_by_exhaustion(&two_sums), 14); /* partitions of 10 into 1s, 2s and 3s */

    kg_space point = mixture_of(2, 0);
    add_linear(&point, (double[]){1, -1}, 0.2, 0.2);
    ck_assert_uint_eq(count_by_exhaustion(&point), 1);
}
END_TEST

START_TEST(an_empty_space_is_refused_with_its_cause)
{
    kg_space out_of_reach = space_of(12, FLOAT(0.1, 1));
    add_linear(&out_of_reach, NULL, -INFINITY, 5);
    add_linear(&out_of_reach, NULL, 1, 1);
    assert_refused(&out_of_reach, "linear_constraints[1] cannot be met: within the variables' "
                                  "bounds its sum runs from 1.2 to 12, and never reaches 1");

    const kg_space off_steps = mixture_of(200, 0.03);
    assert_refused(&off_steps, "linear_constraints[0] cannot be met on the variables' steps");

    kg_space conflict = mixture_of(3, 0);
    add_linear(&conflict, (double[]){1, 2, 3}, 3.0001, INFINITY);
    assert_refused(&conflict, "linear_constraints[1] cannot be met together");

    kg_space excluded = space_of(2, INT(0, 1));
    kg_condition first_is_one = {0};
    add_match(&first_is_one, 0, 1, (double[]){1});
    add_exclusion(&excluded, first_is_one);
    add_linear(&excluded, NULL, 2, 2);
    assert_refused(&excluded, "exclude rules out every point that meets");
}
END_TEST

START_TEST(a_contradiction_among_late_variables_is_proved_once)
{
    kg_space space = space_of(60, LEVELS(KG_CATEGORICAL, 3));
    for (size_t v = 0; v < space.count; v++) {
        kg_condition exclusion = {0};
        add_match(&exclusion, v, v < 59 ? 1 : 3, (double[]){0, 1, 2});
        add_exclusion(&space, exclusion);
    }
    assert_refused(&space, "exclude rules out every point;");
}
END_TEST

START_TEST(fixing_a_child_chooses_among_its_parents_values)
{
    const kg_space space = space_of(2, STEPPED(0, 1, 0.1));
    *variable_of(&space, 1) = INT(0, 1e9);
    add_match(&variable_of(&space, 0)->when, 1, 2, (double[]){7, 123456789});
    const double fixed[] = {0.123, NAN};
    kg_region *region = kg_region_create(arena, &space, fixed);
    kg_random random = kg_random_stream(1, "fixed", 0);
    double unit[] = {0.9, 0.9};
    ck_assert(kg_region_repair(region, &random, unit));
    ck_assert_double_eq(checked_natural(region, fixed, unit)[1], 123456789);
    ck_assert_ptr_null(kg_region_create(arena, &space, (double[]){0.1, 8}));
    ck_assert_ptr_null(kg_region_create(arena, &space, (double[]){1.1, NAN}));
}
END_TEST

START_TEST(sliding_variables_have_the_slopes_of_their_sums)
{
    kg_space space = space_of(6, FLOAT(-1, 3));
    *variable_of(&space, 0) = LOG(KG_INT, 1, 100);
    *variable_of(&space, 1) = LEVELS(KG_ORDINAL, 3);
    variable_of(&space, 1)->level_numbers = (double[]){1, 2, 10};
    *variable_of(&space, 3) = INT(0, 2);
    add_match(&variable_of(&space, 4)->when, 3, 1, (double[]){2});
    add_linear(&space, (double[]){2, 3, -1, 0, 5, 0}, -INFINITY, 1000);
    const kg_region *region =
        kg_region_create(arena, &space, (double[]){NAN, NAN, NAN, NAN, NAN, 1});
    double unit[] = {0.5, 0.75, 0.25, 0, 0.5, 0.5}, gradient[6], unused[6];
    const double sum = kg_region_linear_sum(region, 0, unit, gradient);
    ck_assert_double_eq_tol(sum, 2 * 10 + 3 * 6, 1e-12);
    for (size_t v = 0; v < space.count; v++) {
        ck_assert_int_eq(kg_region_can_slide(region, unit, v), v < 3);
        unit[v] += 1e-7;
        const double rise = kg_region_linear_sum(region, 0, unit, unused) - sum;
        unit[v] -= 1e-7;
        ck_assert_double_eq_tol(gradient[v], rise / 1e-7, 1e-4);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, simplices_are_sampled_evenly);
    tcase_add_test(tests, a_stepped_mixture_is_sampled_evenly);
    tcase_add_test(tests, ordered_variables_are_sampled_evenly);
    tcase_add_test(tests, a_constrained_log_scale_keeps_its_decades);
    tcase_add_test(tests, repair_finds_the_nearest_mixture);
    tcase_add_test(tests, awkward_regions_are_found_from_anywhere);
    tcase_add_test(tests, large_ints_meet_an_equality_exactly);
    tcase_add_test(tests, finite_spaces_run_out_after_their_last_point);
    tcase_add_test(tests, an_empty_space_is_refused_with_its_cause);
    tcase_add_test(tests, a_contradiction_among_late_variables_is_proved_once);
    tcase_add_test(tests, fixing_a_child_chooses_among_its_parents_values);
    tcase_add_test(tests, sliding_variables_have_the_slopes_of_their_sums);
}
