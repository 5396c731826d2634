#include "core/math/linear.h"
#include "core/math/normal.h"
#include "core/math/vector.h"
#include "tests/check_main.h"
#include "tests/core/model/study.h"

static double steep(const double *x)
{
    return exp(4 * smooth_hills(x)) - 3;
}

static const test_function functions[] = {smooth_hills, steep, cliff};

START_TEST(gradients_match_differences_of_the_mean)
{
    study *self = study_create(2, 50, functions[_i], 0);
    study_add_noise(self, 1e-3);
    const kg_model *model = study_fit(self);
    const double h = 1e-5, x = 0.31, y = 0.62;
    const double points[] = {x, y, x + h, y, x - h, y, x, y + h, x, y - h};
    const kg_posterior_values at =
        *study_predict(model, &(kg_question){5, points, .gradients = true}).outputs;
    for (size_t v = 0; v < 2; v++) {
        const double rise = at.estimates[1 + 2 * v].mean - at.estimates[2 + 2 * v].mean;
        ck_assert_double_eq_tol(at.gradients[v], rise / (2 * h),
                                1e-4 * (1 + fabs(at.gradients[v])));
    }
}
END_TEST

START_TEST(samples_follow_the_bands_and_the_covariance)
{
    enum { DRAWS = 4000 };
    const kg_model *model = study_fit(study_create(2, 12, functions[_i], 0));
    const double points[] = {0.9, 0.9, 0.8, 0.95};
    const kg_posterior_values at =
        *study_predict(model, &(kg_question){2, points, .covariance = true, .samples = DRAWS})
             .outputs;
    const kg_estimate first = at.estimates[0];
    double below = 0, inside = 0, together = 0;
    for (size_t s = 0; s < DRAWS; s++) {
        below += at.samples[s] < first.mean;
        inside += at.samples[s] > first.lower && at.samples[s] < first.upper;
        together += (at.samples[s] < first.mean) == (at.samples[DRAWS + s] < at.estimates[1].mean);
    }
    /* Four standard errors. The last is Sheppard's formula, which no warp can change. */
    ck_assert_double_eq_tol(below / DRAWS, 0.5, 0.032);
    ck_assert_double_eq_tol(inside / DRAWS, 0.95, 0.014);
    const double correlation = at.covariance[1] / first.std / at.estimates[1].std;
    ck_assert_double_eq_tol(together / DRAWS, 1 - acos(correlation) / M_PI, 0.032);
}
END_TEST

static double constant(const double *x)
{
    (void)x;
    return 7;
}

START_TEST(results_that_never_vary_predict_themselves)
{
    study *self = study_create(2, 1 + 6 * ((size_t)_i / 3), constant, 0);
    const double value = (double[]){0, 7, -1e12}[_i % 3];
    kg_fill(self->history.count, value, self->results);
    const kg_model *model = study_fit(self);
    const kg_question question = {5, study_draw(self, 5), .samples = 1, .acquisition = true};
    const kg_predictions at = study_predict(model, &question);
    for (size_t i = 0; i < question.count; i++) {
        const kg_estimate estimate = at.outputs->estimates[i];
        ck_assert_double_eq_tol(estimate.mean, value, 1e-9 * (1 + fabs(value)));
        ck_assert(estimate.std > 0 && estimate.std < 10 * (1 + fabs(value)));
        ck_assert(isfinite(at.outputs->samples[i]) && isfinite(at.acquisition[i]));
    }
    ck_assert(isfinite(study_report(model).leave_one_out.mean_square));
}
END_TEST

static double slanted(const double *x)
{
    return 2 * x[0] + x[1];
}

START_TEST(importance_is_the_share_of_variance)
{
    const double *shares = study_report(study_fit(study_create(3, 30, slanted, 0))).importance;
    ck_assert_double_eq_tol(shares[0], 0.8, 0.04);
    ck_assert_double_eq_tol(shares[1], 0.2, 0.04);
    ck_assert_double_lt(shares[2], 1e-4);
}
END_TEST

static double bowl(const double *x)
{
    return 4 * (kg_square(x[0] - 0.3) + kg_square(x[1] - 0.7));
}

START_TEST(the_recommendation_beats_the_luckiest_result)
{
    double recommended = 0, luckiest = 0;
    for (uint64_t seed = 0; seed < 8; seed++) {
        study *self = study_create(2, 50, bowl, seed);
        study_add_noise(self, 0.3);
        kg_recommendation best;
        kg_ranking ranking;
        kg_error error;
        ck_assert_int_eq(kg_model_recommend(arena, study_fit(self), 1, &best, &error), KG_OK);
        ck_assert_int_eq(kg_rank_trials(arena, &self->problem, &self->history, &ranking, &error),
                         KG_OK);
        recommended += bowl(best.points);
        luckiest += bowl(self->trials[ranking.best].point);
    }
    ck_assert_double_lt(recommended, luckiest / 2);
}
END_TEST

START_TEST(running_out_of_memory_anywhere_leaves_nothing_behind)
{
    study *self = study_create(2, 24, cliff, 0);
    self->output->model.experts = 2;
    const size_t held = arena->held;
    kg_status status = KG_NO_MEMORY;
    for (size_t room = 1; status == KG_NO_MEMORY; room += room / 4 + 1000) {
        ck_assert_uint_eq(arena->held, held);
        const kg_model *model;
        kg_error error;
        arena->limit = held + room;
        status = kg_model_fit(&(kg_resources){.arena = arena}, &self->problem, &self->history,
                              &model, &error);
    }
    ck_assert_int_eq(status, KG_OK);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gradients_match_differences_of_the_mean, 0, COUNT_OF(functions));
    tcase_add_loop_test(tests, samples_follow_the_bands_and_the_covariance, 0, COUNT_OF(functions));
    tcase_add_loop_test(tests, results_that_never_vary_predict_themselves, 0, 9);
    tcase_add_test(tests, importance_is_the_share_of_variance);
    tcase_add_test(tests, the_recommendation_beats_the_luckiest_result);
    tcase_add_test(tests, running_out_of_memory_anywhere_leaves_nothing_behind);
}
