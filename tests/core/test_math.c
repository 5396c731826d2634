#include "core/math/minimize.h"
#include "core/math/normal.h"
#include "core/math/random.h"
#include "core/math/rank.h"
#include "core/math/vector.h"
#include "tests/check_main.h"

/* From mpmath 1.3 at 60 digits: z, log Phi(z), and log(z Phi(z) + phi(z)). */
static const double tails[][3] = {
    {6, -9.8658764552437573e-10, 1.7917594692541145},
    {0.5, -0.36894641528865639, -0.35982768374506382},
    {-0.5, -1.1759117615936186, -1.6205162643873199},
    {-3, -6.6077262215103495, -7.8696860596030285},
    {-40, -804.60844201375379, -808.29856835661996},
    {-199, -19806.712268608223, -19812.005623931622},
    {-201, -20206.722268191595, -20212.025622598479},
    {-100000, -5000000012.431864, -5000000023.9447895},
};

START_TEST(tails_match_high_precision_values)
{
    const kg_moments y = {-tails[_i][0], 1};
    ck_assert_double_eq_tol(kg_log_probability(y, -INFINITY, 0).value, tails[_i][1],
                            1e-12 * fabs(tails[_i][1]));
    ck_assert_double_eq_tol(kg_log_shortfall(y, 0).value, tails[_i][2], 1e-12 * fabs(tails[_i][2]));
}
END_TEST

/* Likewise: the limits of a band, and the log of its probability. */
static const double bands[][3] = {
    {-1, 2, -0.20016629432446258},        {-50, 0.3, -0.48141016158848121},
    {-31, -30, -454.32124395634325},      {30, 30.001, -457.84165647788478},
    {0.5, 0.5000001, -17.16203420968935}, {-3000.001, -3000, -4500008.9763753492},
};

START_TEST(bands_match_high_precision_values_and_differences)
{
    const double lower = bands[_i][0], upper = bands[_i][1], step = 1e-6;
    const kg_score got = kg_log_probability((kg_moments){0, 1}, lower, upper);
    ck_assert_double_eq_tol(got.value, bands[_i][2], 1e-9 * fabs(bands[_i][2]));
    const double d_mean = kg_log_probability((kg_moments){step, 1}, lower, upper).value -
                          kg_log_probability((kg_moments){-step, 1}, lower, upper).value;
    const double d_sd = kg_log_probability((kg_moments){0, 1 + step}, lower, upper).value -
                        kg_log_probability((kg_moments){0, 1 - step}, lower, upper).value;
    ck_assert_double_eq_tol(got.d_mean, d_mean / (2 * step), 1e-5 * (1 + fabs(got.d_mean)));
    ck_assert_double_eq_tol(got.d_sd, d_sd / (2 * step), 1e-5 * (1 + fabs(got.d_sd)));
}
END_TEST

START_TEST(an_equivalent_result_gives_the_moments_of_a_half_normal)
{
    const kg_moments y = {3, 2}, result = kg_equivalent_result(y, 3, INFINITY);
    const double gain = kg_square(y.sd) / (kg_square(y.sd) + kg_square(result.sd));
    ck_assert_double_eq_tol(y.mean + gain * (result.mean - y.mean), 3 + 2 * sqrt(2 / M_PI), 1e-12);
    ck_assert_double_eq_tol((1 - gain) * kg_square(y.sd), 4 * (1 - 2 / M_PI), 1e-12);
}
END_TEST

START_TEST(the_smallest_come_in_order_and_ties_keep_theirs)
{
    kg_random random = kg_random_stream(0, "rank", (uint64_t)_i);
    const size_t count = kg_random_below(&random, 60), wanted = kg_random_below(&random, count + 1);
    double *keys = kg_doubles(arena, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = (double)kg_random_below(&random, 12);
    const size_t *order = kg_smallest(arena, count, keys, wanted);
    for (size_t place = 0; place < wanted; place++) {
        size_t ahead = 0;
        for (size_t i = 0; i < count; i++)
            ahead +=
                keys[i] < keys[order[place]] || (keys[i] == keys[order[place]] && i < order[place]);
        ck_assert_uint_eq(ahead, place);
    }
}
END_TEST

/* Least at (2, 1), and without a value left of -1. */
static double bowl(void *scale, const double *x, double *gradient)
{
    const double factor = *(double *)scale;
    gradient[0] = 2 * factor * (x[0] - 2);
    gradient[1] = 2 * factor * (x[1] - 1);
    return x[0] < -1 ? NAN : factor * (kg_square(x[0] - 2) + kg_square(x[1] - 1));
}

/* x0 + x1 = 1 and x0 <= 0.25. */
static void line_and_wall(void *context, const double *x, double *values, double *gradients)
{
    (void)context;
    values[0] = x[0] + x[1] - 1;
    values[1] = x[0] - 0.25;
    gradients[0] = gradients[1] = gradients[2] = 1;
    gradients[3] = 0;
}

START_TEST(minimizing_works_at_any_scale)
{
    double scale = pow(10, 4 * _i), x[] = {0, 5};
    const double lower[] = {-3, -3}, upper[] = {1.5, 3};
    kg_minimization problem = {2,    lower, upper,         &scale,
                               bowl, 100,   1e-14 * scale, .first_step = 0.5};
    ck_assert_double_eq_tol(kg_minimize(arena, &problem, x), 0.25 * scale, 1e-8 * scale);
    ck_assert_double_eq_tol(x[1], 1, 1e-4);

    problem.constraints = line_and_wall;
    problem.constraint_count = 2;
    problem.equality_count = 1;
    (void)kg_minimize(arena, &problem, x);
    ck_assert_double_eq_tol(x[0], 0.25, 1e-7);
    ck_assert_double_eq_tol(x[1], 0.75, 1e-7);

    x[0] = -2;
    ck_assert_double_infinite(kg_minimize(arena, &problem, x));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tails_match_high_precision_values, 0, COUNT_OF(tails));
    tcase_add_loop_test(tests, bands_match_high_precision_values_and_differences, 0,
                        COUNT_OF(bands));
    tcase_add_test(tests, an_equivalent_result_gives_the_moments_of_a_half_normal);
    tcase_add_loop_test(tests, the_smallest_come_in_order_and_ties_keep_theirs, 0, 20);
    tcase_add_loop_test(tests, minimizing_works_at_any_scale, -1, 3);
}
