#include "tests/check_main.h"
#include "tests/core/space/spaces.h"

START_TEST(points_are_recognized_after_being_told)
{
    enum { COUNT = 20000, DIMENSION = 5 };
    const kg_space space = space_of(DIMENSION, FLOAT(-2, 10));
    *variable_of(&space, 1) = LOG(KG_FLOAT, 1e-19, 1e-14);
    *variable_of(&space, 2) = FLOAT(1e9, 1e9 + 1);
    *variable_of(&space, 3) = LOG(KG_FLOAT, 1e6, 1e6 + 1);
    *variable_of(&space, 4) = LEVELS(KG_CATEGORICAL, 10000);
    kg_region *region = kg_region_create(arena, &space, NULL);
    kg_point_set *set = kg_point_set_create(arena, DIMENSION, COUNT);
    kg_random random = kg_random_stream(1, "told", 0);
    double *told = kg_doubles(arena, (size_t)COUNT * DIMENSION), unit[DIMENSION];
    size_t recognized = 0;
    for (size_t i = 0; i < COUNT; i++) {
        kg_region_sample(region, &random, unit);
        kg_space_to_unit(&space, checked_natural(region, NULL, unit), &told[i * DIMENSION]);
        kg_point_set_add(set, &told[i * DIMENSION]);
        recognized += kg_point_set_has(set, unit);
    }
    ck_assert_uint_eq(recognized, COUNT);
    ck_assert_uint_eq(kg_point_set_count(set), COUNT);
}
END_TEST

START_TEST(neighbours_among_a_billion_values_differ)
{
    const kg_variable variables[] = {INT(1, 1e9), LOG(KG_INT, 1, 1e9)};
    for (size_t v = 0; v < COUNT_OF(variables); v++) {
        kg_point_set *set = kg_point_set_create(arena, 1, 1);
        const double taken = kg_variable_to_unit(&variables[v], 1e9 - 1);
        kg_point_set_add(set, &taken);
        ck_assert(kg_point_set_has(set, &taken));
        ck_assert(!kg_point_set_has(set, &(double){1}));
    }
}
END_TEST

START_TEST(equal_points_take_one_place)
{
    kg_point_set *set = kg_point_set_create(arena, 1, 1);
    const double zeros[] = {0.0, -0.0, 1e-15};
    for (size_t i = 0; i < COUNT_OF(zeros); i++)
        kg_point_set_add(set, &zeros[i]);
    ck_assert_uint_eq(kg_point_set_count(set), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, points_are_recognized_after_being_told);
    tcase_add_test(tests, neighbours_among_a_billion_values_differ);
    tcase_add_test(tests, equal_points_take_one_place);
}
