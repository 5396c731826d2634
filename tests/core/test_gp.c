/* Every mix of features, against finite differences and against identities that hold for any
 * Gaussian process. */
#include "core/gp/likelihood.h"
#include "core/gp/posterior.h"
#include "core/math/vector.h"
#include "tests/check_main.h"
#include "tests/core/sample.h"

/* Truncation is about STEP squared, and rounding about 1e-13 / STEP. */
static const double STEP = 1e-5, TOLERANCE = 1e-6;

static bool suits(unsigned features, kg_kernel_kind kernel)
{
    return !(features & WITH_DERIVATIVES) || kg_kernel_of(kernel)->curvature;
}

static void assert_close(double got, double expected)
{
    ck_assert_double_eq_tol(got, expected, TOLERANCE * (1 + fabs(expected)));
}

static double likelihood_at(kg_gp *gp, double *theta, size_t p, double value)
{
    const double kept = theta[p];
    theta[p] = value;
    ck_assert(kg_gp_condition(gp, theta));
    theta[p] = kept;
    return kg_log_likelihood(gp->likelihood);
}

static void check_likelihood_gradient(kg_gp *gp)
{
    const kg_parameter *parameters = kg_parameters_of(arena, gp, NAN);
    double *theta = kg_clone(arena, gp->theta, gp->layout.count);
    double *gradient = kg_doubles(arena, gp->layout.count);
    kg_gradient_pass pass = kg_gradient_pass_create(arena, gp);
    kg_likelihood_gradient(&pass, gradient);
    for (size_t p = 0; p < gp->layout.count; p++)
        if (parameters[p].free)
            assert_close(gradient[p], (likelihood_at(gp, theta, p, theta[p] + STEP) -
                                       likelihood_at(gp, theta, p, theta[p] - STEP)) /
                                          (2 * STEP));
}

START_TEST(likelihood_gradient_matches_differences)
{
    for (unsigned features = 0; features < FEATURE_MIXES; features++)
        for (kg_warp_kind warp = 0; suits(features, (kg_kernel_kind)_i) && warp < KG_WARP_COUNT;
             warp++) {
            check_likelihood_gradient(sample_gp(features, (kg_kernel_kind)_i, warp, 0));
            kg_arena_clear(arena);
        }
}
END_TEST

static void check_posterior_gradient(kg_gp *gp, kg_random *random)
{
    kg_posterior *posterior = kg_posterior_create(arena, gp);
    const size_t member = gp->data->member_count - 1;
    double points[3][SAMPLE_VARIABLES], d_mean[SAMPLE_VARIABLES], d_sd[SAMPLE_VARIABLES];
    sample_point(random, points[0]);
    const kg_moments at = kg_posterior_at(posterior, member, points[0], d_mean, d_sd);
    for (size_t v = 0; v < SAMPLE_ORDERED; v++) {
        kg_copy(SAMPLE_VARIABLES, points[0], points[1]);
        kg_copy(SAMPLE_VARIABLES, points[0], points[2]);
        points[1][v] += STEP;
        points[2][v] -= STEP;
        kg_moments moments[3];
        kg_posterior_batch(posterior, member, 3, points[0], moments);
        assert_close(at.mean, moments[0].mean);
        assert_close(at.sd, moments[0].sd);
        assert_close(d_mean[v], (moments[1].mean - moments[2].mean) / (2 * STEP));
        assert_close(d_sd[v], (moments[1].sd - moments[2].sd) / (2 * STEP));
    }
}

START_TEST(posterior_gradient_matches_differences)
{
    kg_random random = kg_random_stream(1, "query", 0);
    for (unsigned features = 0; features < FEATURE_MIXES; features++)
        if (suits(features, (kg_kernel_kind)_i))
            check_posterior_gradient(sample_gp(features, (kg_kernel_kind)_i, KG_WARP_FLOOR, 0),
                                     &random);
}
END_TEST

/* The covariance of a derivative row is only right if the mean then has that derivative. */
START_TEST(without_noise_the_mean_has_the_told_values_and_derivatives)
{
    for (unsigned features = 0; features < FEATURE_MIXES; features++) {
        if (!suits(features, (kg_kernel_kind)_i) || features & WITH_KNOWN_ERRORS)
            continue;
        kg_gp *gp = sample_gp(features, (kg_kernel_kind)_i, KG_WARP_CEILING, 0);
        double *theta = kg_clone(arena, gp->theta, gp->layout.count), slopes[SAMPLE_VARIABLES];
        kg_fill(gp->task_count + 1, KG_NO_NOISE, theta + gp->layout.noise);
        ck_assert(kg_gp_condition(gp, theta));
        kg_posterior *posterior = kg_posterior_create(arena, gp);
        for (const kg_row *row = gp->data->rows; row < gp->data->rows + gp->count; row++) {
            const kg_warp *warp = &gp->warps[row->member];
            const double mean =
                kg_posterior_at(posterior, row->member, row->point, slopes, NULL).mean;
            assert_close(kg_warp_invert(warp, mean), row->result);
            if (row->direction != KG_VALUE)
                assert_close(slopes[row->direction] / kg_warp_apply(warp, row->result).slope,
                             row->derivative);
        }
    }
}
END_TEST

START_TEST(observing_follows_the_joint_covariance)
{
    kg_random random = kg_random_stream(2, "query", 0);
    for (unsigned features = 0; features < FEATURE_MIXES; features++) {
        kg_gp *gp = sample_gp(features, KG_MATERN52, KG_WARP_NONE, 1);
        kg_posterior *posterior = kg_posterior_create(arena, gp);
        const size_t members[] = {0, gp->data->member_count - 1};
        double points[2][SAMPLE_VARIABLES], joint[4];
        kg_moments before[2], after;
        for (size_t i = 0; i < 2; i++) {
            sample_point(&random, points[i]);
            kg_posterior_batch(posterior, members[i], 1, points[i], &before[i]);
        }
        kg_posterior_covariance(arena, posterior, members, points[0], (kg_matrix){2, 2, 2, joint});
        assert_close(joint[0], kg_square(before[0].sd));

        const size_t task = kg_task_of(&gp->features, 0, points[0]);
        const double noise = gp->signal * kg_gp_task_noise(gp, task, 0);
        const double gain = joint[1] / (joint[0] + noise);
        ck_assert(kg_gp_observe(gp, posterior, 0, points[0], before[0].mean + 0.3, noise));
        kg_posterior_batch(posterior, members[1], 1, points[1], &after);
        assert_close(after.mean, before[1].mean + gain * 0.3);
        assert_close(kg_square(after.sd), joint[3] - gain * joint[1]);

        kg_gp_forget(gp);
        kg_posterior_batch(posterior, members[1], 1, points[1], &after);
        assert_close(after.mean, before[1].mean);
        assert_close(after.sd, before[1].sd);
    }
}
END_TEST

static double sum_over_sets_of_axes(const kg_gp *gp, size_t a, size_t b)
{
    const kg_matrix positions = gp->sites.positions;
    double sum = 0;
    for (unsigned set = 1; set < 1U << positions.columns; set++) {
        double product = 1;
        for (size_t axis = 0; axis < positions.columns; axis++) {
            const double gap = kg_column_of(positions, axis)[a] - kg_column_of(positions, axis)[b];
            product *= set >> axis & 1 ? gp->interaction * exp(-gap * gap / 2) : 1;
        }
        sum += product;
    }
    return sum;
}

START_TEST(the_additive_kernel_is_a_sum_over_sets_of_axes)
{
    kg_gp *gp = sample_gp(WITH_ADDITIVE_KERNEL, KG_SQUARED_EXPONENTIAL, KG_WARP_NONE, 0);
    kg_column_select(&gp->column, 0);
    kg_column_evaluate(&gp->column, 0);
    for (size_t r = 0; r < gp->count; r++)
        assert_close(gp->column.value[r],
                     sum_over_sets_of_axes(gp, 0, r) / sum_over_sets_of_axes(gp, 0, 0));
}
END_TEST

START_TEST(a_warp_rises_and_can_be_undone)
{
    const double shapes[][KG_WARP_SHAPES] = {{-8, 0}, {-1, 1e-7}, {0, 0.4}, {3, 2}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        kg_warp warp = {(kg_warp_kind)_i, .low = 2, .high = 50, .pivot = 7, .centre = 0.2};
        kg_warp_shape(&warp, shapes[s]);
        for (int y = 3; y < 50; y += 4) {
            const kg_warped at = kg_warp_apply(&warp, y);
            assert_close(kg_warp_invert(&warp, at.value), y);
            assert_close(at.slope, (kg_warp_apply(&warp, y + STEP).value -
                                    kg_warp_apply(&warp, y - STEP).value) /
                                       (2 * STEP));
        }
        for (int value = -20; value < 20; value++)
            ck_assert_double_le(kg_warp_invert(&warp, value), kg_warp_invert(&warp, value + 1));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    int kernels = 0;
    while (kg_kernel_names[kernels])
        kernels++;
    tcase_add_loop_test(tests, likelihood_gradient_matches_differences, 1, kernels);
    tcase_add_loop_test(tests, posterior_gradient_matches_differences, 1, kernels);
    tcase_add_loop_test(tests, without_noise_the_mean_has_the_told_values_and_derivatives, 1,
                        kernels);
    tcase_add_test(tests, observing_follows_the_joint_covariance);
    tcase_add_test(tests, the_additive_kernel_is_a_sum_over_sets_of_axes);
    tcase_add_loop_test(tests, a_warp_rises_and_can_be_undone, 0, KG_WARP_COUNT);
}
