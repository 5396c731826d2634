/* Properties of random spaces with every feature mixed in. */
#include "core/space/design.h"
#include "core/space/tighten.h"
#include "tests/check_main.h"
#include "tests/core/space/spaces.h"

#include <math.h>

enum { MAX_VALUES = 4, SPACES_PER_TEST = 100, TESTS = 8 };

typedef struct {
    kg_random random;
    kg_space space;
    size_t *value_counts; /* 0 for a continuous variable */
    double *values;       /* MAX_VALUES for each variable */
    size_t *ranks;        /* variables, parents before children */
    double *witness;      /* a point within the bounds, with its activity right */
    double *fixed;
} example;

static size_t below(example *e, size_t count)
{
    return kg_random_below(&e->random, count);
}

static void draw_discrete(example *e, size_t v)
{
    static const double numbers[MAX_VALUES] = {-1, 0.5, 2, 7};
    const size_t count = e->value_counts[v] = 2 + below(e, MAX_VALUES - 1);
    const double first = (double)below(e, 5) - 2, step = 1 + (double)below(e, 3);
    const double last = first + step * (double)(count - 1);
    const kg_variable kinds[] = {
        LEVELS(KG_CATEGORICAL, count),
        {.type = KG_ORDINAL, .level_count = count, .level_numbers = numbers},
        {.type = KG_INT, .min = first, .max = last, .step = step},
        STEPPED(first / 10, (last + 0.5) / 10, step / 10),
        LOG(KG_INT, 1, (double)count),
    };
    const size_t kind = below(e, COUNT_OF(kinds));
    *variable_of(&e->space, v) = kinds[kind];
    for (size_t i = 0; i < count; i++) {
        const double index = (double)i, whole = first + step * index;
        e->values[v * MAX_VALUES + i] =
            (double[]){index, index, whole, whole / 10, index + 1}[kind];
    }
    e->witness[v] = e->values[v * MAX_VALUES + below(e, count)];
}

static void draw_continuous(example *e, size_t v)
{
    const double low = (double)below(e, 5) - 2, high = low + pow(10, (double)below(e, 4) - 1);
    const kg_variable *variable = variable_of(&e->space, v);
    *variable_of(&e->space, v) = below(e, 4) ? FLOAT(low, high) : LOG(KG_FLOAT, 1e-4, 10);
    const double share = below(e, 4) ? kg_random_uniform(&e->random) : 0;
    e->witness[v] = variable->min + share * (variable->max - variable->min);
}

static void add_random_match(example *e, kg_condition *condition, size_t v)
{
    if (e->value_counts[v] == 0)
        return;
    const size_t first = below(e, e->value_counts[v]);
    const size_t count = first + 1 < e->value_counts[v] ? 1 + below(e, 2) : 1;
    add_match(condition, v, count, &e->values[v * MAX_VALUES + first]);
}

/* The witness meets it, often only just. */
static void add_random_linear(example *e)
{
    double *weights = kg_zeros(arena, e->space.count), sum = 0;
    for (size_t v = 0; v < e->space.count; v++) {
        const kg_variable *variable = &e->space.variables[v];
        if (variable->type != KG_CATEGORICAL && below(e, 3))
            weights[v] = (double[]){1, 1, -1, 2, 0.3, -2.5}[below(e, 6)];
        if (!isnan(e->witness[v]))
            sum += weights[v] * (variable->level_numbers
                                     ? variable->level_numbers[(size_t)e->witness[v]]
                                     : e->witness[v]);
    }
    static const double margins[] = {0, 0, 0.25, 2, INFINITY};
    add_linear(&e->space, weights, sum - margins[below(e, 4)], sum + margins[below(e, 5)]);
}

static void draw_variables(example *e, bool finite)
{
    for (size_t v = 0; v < e->space.count; v++) {
        const size_t place = below(e, v + 1);
        e->ranks[v] = e->ranks[place];
        e->ranks[place] = v;
    }
    for (size_t rank = 0; rank < e->space.count; rank++) {
        const size_t v = e->ranks[rank];
        (finite || below(e, 2) ? draw_discrete : draw_continuous)(e, v);
        kg_condition *when = &variable_of(&e->space, v)->when;
        while (rank > 0 && when->count < 2 && below(e, 4) == 0)
            add_random_match(e, when, e->ranks[below(e, rank)]);
        if (!condition_is_met(when, e->witness))
            e->witness[v] = NAN;
        e->fixed[v] = below(e, 8) ? NAN : e->witness[v];
    }
}

/* Unless it is finite, the witness is valid. */
static example draw_example(uint64_t seed, bool finite)
{
    example e = {.random = kg_random_stream(seed, "example", finite)};
    const size_t count = 1 + below(&e, finite ? 5 : 12);
    e.space = space_of(count, FLOAT(0, 1));
    e.value_counts = KG_NEW(arena, size_t, count);
    e.ranks = KG_NEW(arena, size_t, count);
    e.values = kg_zeros(arena, count * MAX_VALUES);
    e.witness = kg_zeros(arena, count);
    e.fixed = kg_zeros(arena, count);
    draw_variables(&e, finite);
    for (size_t left = below(&e, finite ? 3 : 5); left > 0; left--)
        add_random_linear(&e);
    for (size_t left = below(&e, 4); left > 0; left--) {
        kg_condition exclusion = {0};
        add_random_match(&e, &exclusion, below(&e, count));
        add_random_match(&e, &exclusion, below(&e, count));
        if (exclusion.count && (finite || !condition_is_met(&exclusion, e.witness)))
            add_exclusion(&e.space, exclusion);
    }
    return e;
}

/* Tries every value, and inactivity, for the variables from v on. */
static size_t count_valid(const example *e, double *point, size_t v)
{
    if (v == e->space.count)
        return !find_fault(&e->space, e->fixed, point);
    size_t count = 0;
    for (size_t i = 0; i <= e->value_counts[v]; i++) {
        point[v] = i < e->value_counts[v] ? e->values[v * MAX_VALUES + i] : NAN;
        count += count_valid(e, point, v + 1);
    }
    return count;
}

static void assert_canonical(const example *e, kg_region *region, const double *unit)
{
    const size_t count = e->space.count;
    double *told = kg_doubles(arena, count), *repaired = kg_clone(arena, unit, count);
    kg_space_to_unit(&e->space, checked_natural(region, e->fixed, unit), told);
    kg_random random = e->random;
    ck_assert(kg_region_repair(region, &random, repaired));
    for (size_t v = 0; v < count; v++)
        if (repaired[v] != unit[v] || fabs(told[v] - unit[v]) > (e->value_counts[v] ? 0 : 1e-12))
            ck_abort_msg("%.17g is told as %.17g, repaired to %.17g", unit[v], told[v],
                         repaired[v]);
}

START_TEST(designs_exhaust_finite_spaces_exactly)
{
    for (uint64_t i = 0; i < SPACES_PER_TEST; i++) {
        const example e = draw_example(i * TESTS + (uint64_t)_i, true);
        const size_t dimension = e.space.count;
        const size_t expected = count_valid(&e, kg_doubles(arena, dimension), 0);
        kg_region *region = kg_region_create(arena, &e.space, e.fixed);
        ck_assert_int_eq(region != NULL, expected > 0);
        if (!region)
            continue;
        kg_point_set *used = kg_point_set_create(arena, dimension, expected + 1);
        double *units = kg_doubles(arena, (expected + 1) * dimension);
        const kg_design design = {.kind = i % 2 ? KG_DESIGN_LHS : KG_DESIGN_SOBOL, .size = 8};
        ck_assert_uint_eq(kg_design_next(arena, region, &design, used, expected + 1, units),
                          expected);
        ck_assert_uint_eq(kg_point_set_count(used), expected);
        for (size_t p = 0; p < expected; p++)
            assert_canonical(&e, region, &units[p * dimension]);
    }
}
END_TEST

START_TEST(samples_and_repairs_are_valid)
{
    enum { POINTS = 10 };
    for (uint64_t i = 0; i < SPACES_PER_TEST; i++) {
        example e = draw_example(i * TESTS + (uint64_t)_i, false);
        kg_region *region = kg_region_create(arena, &e.space, e.fixed);
        ck_assert_msg(region, "space %d has a point that was not found", (int)i);
        double *unit = kg_doubles(arena, e.space.count);
        for (size_t p = 0; p < POINTS; p++) {
            kg_region_sample(region, &e.random, unit);
            assert_canonical(&e, region, unit);
            for (size_t v = 0; v < e.space.count; v++)
                unit[v] += kg_random_normal(&e.random);
            ck_assert(kg_region_repair(region, &e.random, unit));
            assert_canonical(&e, region, unit);
        }
    }
}
END_TEST

/* Points drawn in either space are valid in the other. */
START_TEST(tightening_changes_no_point)
{
    enum { POINTS = 10 };
    size_t narrower = 0;
    for (uint64_t i = 0; i < SPACES_PER_TEST; i++) {
        example e = draw_example(i * TESTS + (uint64_t)_i, false);
        const kg_space tightened = kg_space_tightened(arena, &e.space);
        ck_assert_pstr_eq(find_fault(&tightened, NULL, e.witness), NULL);
        const kg_space *spaces[] = {&e.space, &tightened};
        double *unit = kg_doubles(arena, e.space.count);
        for (size_t side = 0; side < 2; side++) {
            kg_region *region = kg_region_create(arena, spaces[side], e.fixed);
            ck_assert_ptr_nonnull(region);
            for (size_t p = 0; p < POINTS; p++) {
                kg_region_sample(region, &e.random, unit);
                const double *natural = checked_natural(region, e.fixed, unit);
                ck_assert_pstr_eq(find_fault(spaces[!side], e.fixed, natural), NULL);
            }
        }
        for (size_t v = 0; v < e.space.count; v++)
            narrower += tightened.variables[v].max < e.space.variables[v].max;
    }
    ck_assert_uint_gt(narrower, SPACES_PER_TEST / 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, designs_exhaust_finite_spaces_exactly, 0, TESTS);
    tcase_add_loop_test(tests, samples_and_repairs_are_valid, 0, TESTS);
    tcase_add_loop_test(tests, tightening_changes_no_point, 0, TESTS);
}
