#include "core/space/variable.h"
#include "tests/check_main.h"
#include "tests/core/space/spaces.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double decimal(long digits, int exponent)
{
    char text[48];
    (void)snprintf(text, sizeof text, "%lde%d", digits, exponent);
    return strtod(text, NULL);
}

START_TEST(steps_give_the_decimals_that_a_user_would_type)
{
    const kg_variable variable = STEPPED(0.8, 1.0, 0.05);
    const double expected[] = {0.8, 0.85, 0.9, 0.95, 1};
    ck_assert_double_eq(kg_variable_size(&variable), 5);
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        ck_assert_double_eq(kg_variable_from_unit(&variable, (double)i / 4 + 0.1), expected[i]);
}
END_TEST

START_TEST(random_steps_agree_with_strtod)
{
    kg_random random = kg_random_stream(1, "steps", 0);
    for (int round = 0; round < 3000; round++) {
        const int exponent = (int)kg_random_below(&random, 60) - 35;
        const long first = (long)kg_random_below(&random, 2001) - 1000;
        const long step = 1 + (long)kg_random_below(&random, 300);
        const long last = 1 + (long)kg_random_below(&random, round % 2 ? 20 : 1000000);
        const long beyond = round % 3 ? 0 : (long)kg_random_below(&random, (size_t)step);
        const kg_variable variable =
            STEPPED(decimal(first, exponent), decimal(first + last * step + beyond, exponent),
                    decimal(step, exponent));
        ck_assert_double_eq(kg_variable_size(&variable), (double)last + 1);
        ck_assert_double_eq(kg_variable_from_unit(&variable, 1),
                            decimal(first + last * step, exponent));
        const long index = (long)kg_random_below(&random, (size_t)last);
        const double value = decimal(first + index * step, exponent);
        ck_assert_double_eq(kg_variable_from_unit(&variable, kg_variable_to_unit(&variable, value)),
                            value);
    }
}
END_TEST

START_TEST(zero_on_a_step_has_no_sign)
{
    const kg_variable variable = STEPPED(-0.9, 0.9, 0.3);
    ck_assert_double_eq(kg_variable_from_unit(&variable, 0.5), 0);
    ck_assert(!signbit(kg_variable_from_unit(&variable, 0.5)));
}
END_TEST

START_TEST(bounds_are_hit_and_never_passed)
{
    const kg_variable variables[] = {
        FLOAT(0.1, 0.3),
        FLOAT(-1e308, 1e308),
        STEPPED(-1e308, 1e308, 1e307),
        STEPPED(0, 1, 1.0 / 3),
        INT(-9e15, 9e15),
        LOG(KG_FLOAT, 1e-19, 1e-14),
        LOG(KG_FLOAT, 1e-300, 1e300),
        LOG(KG_INT, 1, 1e9),
    };
    for (size_t v = 0; v < COUNT_OF(variables); v++) {
        const kg_variable *variable = &variables[v];
        ck_assert_double_eq(kg_variable_to_unit(variable, variable->min), 0);
        ck_assert_double_eq(kg_variable_to_unit(variable, variable->max), 1);
        ck_assert_double_eq(kg_variable_from_unit(variable, 0), variable->min);
        ck_assert_double_eq(kg_variable_from_unit(variable, -1e300), variable->min);
        ck_assert_double_eq(kg_variable_from_unit(variable, 1), variable->max);
        ck_assert_double_eq(kg_variable_from_unit(variable, 1e300), variable->max);
        ck_assert_double_ge(kg_variable_from_unit(variable, 1e-17), variable->min);
        ck_assert_double_le(kg_variable_from_unit(variable, nextafter(1, 0)), variable->max);
        ck_assert_double_finite(kg_variable_slope(variable, 0.5));
    }
}
END_TEST

START_TEST(log_scales_give_each_decade_the_same_room)
{
    const kg_variable tiny = LOG(KG_FLOAT, 1e-19, 1e-14), whole = LOG(KG_INT, 1, 1e5);
    for (int decade = 0; decade <= 5; decade++) {
        ck_assert_double_eq_tol(kg_variable_from_unit(&tiny, decade / 5.0) / pow(10, decade - 19),
                                1, 1e-13);
        ck_assert_double_eq(kg_variable_from_unit(&whole, decade / 5.0), pow(10, decade));
    }
    const double rise =
        kg_variable_from_unit(&tiny, 0.3 + 1e-6) - kg_variable_from_unit(&tiny, 0.3 - 1e-6);
    ck_assert_double_eq_tol(kg_variable_slope(&tiny, 0.3) / (rise / 2e-6), 1, 1e-7);
}
END_TEST

START_TEST(end_values_get_their_share)
{
    const kg_variable variables[] = {INT(0, 3), LEVELS(KG_ORDINAL, 4), STEPPED(0, 3.9, 1)};
    for (size_t v = 0; v < COUNT_OF(variables); v++)
        for (int i = 0; i < 40; i++)
            ck_assert_double_eq(kg_variable_quantile(&variables[v], (i + 0.5) / 40),
                                floor(i / 10.0));
}
END_TEST

START_TEST(a_child_listed_before_its_parent_becomes_inactive_with_it)
{
    const kg_space space = space_of(3, LEVELS(KG_CATEGORICAL, 2));
    add_match(&variable_of(&space, 0)->when, 1, 1, (double[]){1});
    add_match(&variable_of(&space, 1)->when, 2, 1, (double[]){1});
    double natural[3];
    kg_space_from_unit(&space, (double[]){1, 1, 0}, natural);
    ck_assert(isnan(natural[0]) && isnan(natural[1]) && natural[2] == 0);
}
END_TEST

START_TEST(told_points_are_admitted_off_steps_but_not_off_bounds_or_levels)
{
    kg_space space = space_of(3, STEPPED(0, 1, 0.25));
    *variable_of(&space, 2) = LEVELS(KG_ORDINAL, 3);
    add_linear(&space, (double[]){1, 1, 0}, -INFINITY, 0.3);
    ck_assert(kg_space_admits(&space, (double[]){0.1, 0.2, 2}));
    ck_assert(!kg_space_admits(&space, (double[]){0.1, 0.200001, 2}));
    ck_assert(!kg_space_admits(&space, (double[]){-0.1, 0.2, 2}));
    ck_assert(!kg_space_admits(&space, (double[]){0.1, 0.2, 1.5}));
    ck_assert(!kg_space_admits(&space, (double[]){0.1, 0.2, 3}));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, steps_give_the_decimals_that_a_user_would_type);
    tcase_add_test(tests, random_steps_agree_with_strtod);
    tcase_add_test(tests, zero_on_a_step_has_no_sign);
    tcase_add_test(tests, bounds_are_hit_and_never_passed);
    tcase_add_test(tests, log_scales_give_each_decade_the_same_room);
    tcase_add_test(tests, end_values_get_their_share);
    tcase_add_test(tests, a_child_listed_before_its_parent_becomes_inactive_with_it);
    tcase_add_test(tests, told_points_are_admitted_off_steps_but_not_off_bounds_or_levels);
}
