#include "core/math/vector.h"
#include "core/search/propose.h"
#include "core/surrogate/surrogate.h"
#include "tests/check_main.h"
#include "tests/core/model/study.h"
#include "tests/core/sample.h"

/* Two experts on any mix of features, behind a gate that is soft enough to differentiate. */
static kg_surrogate *sample_mixture(unsigned features, kg_random *random)
{
    kg_gp **experts = KG_NEW(arena, kg_gp *, 2);
    experts[0] = sample_gp(features, KG_MATERN52, KG_WARP_NONE, 1);
    experts[1] = sample_gp(features, KG_SQUARED_EXPONENTIAL, KG_WARP_NONE, 1);
    kg_gate *gate = kg_gate_create(arena, experts[0]->data, 2);
    for (size_t i = 0; i < 2 * gate->trend.width; i++)
        gate->coefficients.at[i] = 0.2 * kg_random_normal(random);
    return kg_surrogate_of(arena, (kg_mixture){experts[0]->data, 2, experts, gate, NULL},
                           (kg_outliers){0});
}

START_TEST(gradients_of_the_blend_match_differences)
{
    kg_random random = kg_random_stream(1, "blend", (uint64_t)_i);
    kg_surrogate *surrogate = sample_mixture((unsigned)_i, &random);
    double point[SAMPLE_VARIABLES], d_mean[SAMPLE_VARIABLES], d_sd[SAMPLE_VARIABLES];
    sample_point(&random, point);
    (void)kg_surrogate_at(surrogate, point, d_mean, d_sd);
    const double h = 1e-5,
                 tolerance = 1e-6; /* truncation is about h * h times a third derivative */
    for (size_t v = 0; v < SAMPLE_ORDERED; v++) {
        kg_moments above, below;
        point[v] += h;
        kg_surrogate_batch(surrogate, 1, point, &above);
        point[v] -= 2 * h;
        kg_surrogate_batch(surrogate, 1, point, &below);
        point[v] += h;
        ck_assert_double_eq_tol(d_mean[v], (above.mean - below.mean) / (2 * h), tolerance);
        ck_assert_double_eq_tol(d_sd[v], (above.sd - below.sd) / (2 * h), tolerance);
    }
}
END_TEST

START_TEST(the_blend_has_a_covariance_with_its_variances)
{
    enum { COUNT = 70 }; /* more than one block */
    kg_random random = kg_random_stream(2, "blend", 0);
    kg_surrogate *surrogate = sample_mixture(WITH_DERIVATIVES | WITH_COUPLING, &random);
    double *points = kg_doubles(arena, (size_t)COUNT * SAMPLE_VARIABLES);
    for (size_t i = 0; i < COUNT; i++)
        sample_point(&random, points + i * SAMPLE_VARIABLES);
    kg_moments moments[COUNT];
    kg_surrogate_batch(surrogate, COUNT, points, moments);
    const kg_matrix covariance = {COUNT, COUNT, COUNT, kg_doubles(arena, (size_t)COUNT * COUNT)};
    kg_surrogate_covariance(arena, surrogate, points, covariance);
    for (size_t i = 0; i < COUNT; i++)
        ck_assert_double_eq_tol(kg_column_of(covariance, i)[i], kg_square(moments[i].sd), 1e-10);
    ck_assert(kg_cholesky(covariance));
}
END_TEST

START_TEST(a_pending_point_loses_doubt_but_not_in_a_view)
{
    kg_random random = kg_random_stream(3, "blend", 0);
    kg_surrogate *surrogate = sample_mixture(0, &random);
    double point[SAMPLE_VARIABLES];
    sample_point(&random, point);
    kg_moments before, after;
    kg_surrogate_batch(surrogate, 1, point, &before);
    kg_surrogate_believe(kg_surrogate_view(arena, surrogate), point, false);
    kg_surrogate_batch(surrogate, 1, point, &after);
    ck_assert(after.mean == before.mean && after.sd == before.sd);

    kg_surrogate_believe(surrogate, point, false);
    kg_surrogate_batch(surrogate, 1, point, &after);
    ck_assert_double_eq_tol(after.mean, before.mean, 1e-10);
    ck_assert_double_lt(after.sd, before.sd);
}
END_TEST

static bool splits_at_the_cliff(const study *self, const kg_report *report)
{
    size_t strays = 0;
    for (size_t k = 0; k < report->expert_count; k++) {
        const kg_trial_set own = report->experts[k].results;
        for (size_t i = 0; i < own.count; i++)
            strays += (self->results[own.trials[i]] > 1.5) != (self->results[own.trials[0]] > 1.5);
    }
    return report->expert_count == 2 && !strays && !report->outliers.count;
}

/* Where the border falls between two results is luck, so this goes by several designs. */
START_TEST(a_cliff_gets_an_expert_on_each_side)
{
    enum { DESIGNS = 8 };
    size_t found = 0;
    double log_gain = 0;
    for (uint64_t seed = 0; seed < DESIGNS; seed++) {
        study *self = study_create(2, 100, cliff, seed);
        const kg_model *model = study_fit(self);
        const kg_report report = study_report(model);
        found += splits_at_the_cliff(self, &report);
        log_gain -= log(study_error(self, model, 2000));
        self->output->model.experts = 1;
        log_gain += log(study_error(self, study_fit(self), 2000));
    }
    ck_assert_uint_ge(found, DESIGNS - 2);
    ck_assert_double_gt(exp(log_gain / DESIGNS), 1.2);
}
END_TEST

START_TEST(a_smooth_function_keeps_one_expert)
{
    study *self = study_create(2, 60, smooth_hills, (uint64_t)_i);
    study_add_noise(self, _i % 2 ? 0.1 : 0);
    ck_assert_uint_eq(study_report(study_fit(self)).expert_count, 1);
}
END_TEST

static double three_pieces(const double *x)
{
    if (x[0] < 0.35)
        return x[0] * x[0];
    return x[0] < 0.7 ? 2 : sin(9 * x[0]) - 2;
}

START_TEST(a_given_count_is_kept_and_finds_the_pieces)
{
    study *self = study_create(1, 45, three_pieces, (uint64_t)_i);
    self->output->model.experts = 3;
    const kg_model *model = study_fit(self);
    ck_assert_uint_eq(study_report(model).expert_count, 3);
    const double points[] = {0.1, 0.2, 0.5, 0.55, 0.85, 0.9};
    const kg_estimate *estimates =
        study_predict(model, &(kg_question){.count = COUNT_OF(points), .points = points})
            .outputs->estimates;
    for (size_t i = 0; i < COUNT_OF(points); i++)
        ck_assert_double_eq_tol(estimates[i].mean, three_pieces(&points[i]), 0.02);
}
END_TEST

START_TEST(experts_drive_a_batch_of_asks)
{
    study *self = study_create(1, 30, three_pieces, 0);
    self->output->model.experts = 3;
    const kg_request request = {.count = 3};
    kg_proposal proposal;
    kg_error error;
    arena->limit = arena->held + kg_propose_bytes(&self->problem, &self->history, &request);
    ck_assert_int_eq(kg_propose(&(kg_resources){.arena = arena}, &self->problem, &self->history,
                                &request, &proposal, &error),
                     KG_OK);
    ck_assert_uint_eq(proposal.count, 3);
    ck_assert_double_gt(proposal.suggestions[0].point[0], 0.6);
    ck_assert(isfinite(proposal.suggestions[2].predicted->std));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gradients_of_the_blend_match_differences, 0, FEATURE_MIXES);
    tcase_add_test(tests, the_blend_has_a_covariance_with_its_variances);
    tcase_add_test(tests, a_pending_point_loses_doubt_but_not_in_a_view);
    tcase_add_test(tests, a_cliff_gets_an_expert_on_each_side);
    tcase_add_loop_test(tests, a_smooth_function_keeps_one_expert, 0, 6);
    tcase_add_loop_test(tests, a_given_count_is_kept_and_finds_the_pieces, 0, 4);
    tcase_add_test(tests, experts_drive_a_batch_of_asks);
}
