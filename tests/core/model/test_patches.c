#include "core/math/vector.h"
#include "tests/check_main.h"
#include "tests/core/model/study.h"

#include <string.h>

enum { MANY = 6000 };

/* Too fine for any sample of a thousand results to resolve. */
static double ripples(const double *x)
{
    return sin(90 * x[0]) * cos(80 * x[1]) + x[0];
}

START_TEST(a_large_study_uses_all_its_results)
{
    study *self = study_create(2, MANY, ripples, 0);
    const kg_model *model = study_fit(self);
    const kg_report report = study_report(model);
    ck_assert(report.local);
    ck_assert_uint_eq(report.result_count, MANY);
    ck_assert_double_gt(report.leave_one_out.explained, 0.999);
    ck_assert_double_lt(study_error(self, model, 300), 0.02);

    enum { COUNT = 20 };
    const double *told = self->points + (size_t)2 * (MANY - COUNT);
    const kg_posterior_values together =
        *study_predict(model, &(kg_question){COUNT, told, .covariance = true}).outputs;
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_double_eq_tol(together.estimates[i].mean, ripples(told + 2 * i), 1e-3);
        ck_assert_double_eq(together.covariance[i * (COUNT + 1)],
                            kg_square(together.estimates[i].std));
    }
    const kg_predictions alone = study_predict(model, &(kg_question){.count = 1, .points = told});
    ck_assert_double_eq_tol(alone.outputs->estimates->mean, together.estimates->mean, 1e-9);
}
END_TEST

START_TEST(a_set_count_of_experts_is_refused_past_the_limit)
{
    study *self = study_create(2, MANY, ripples, 0);
    self->output->model.experts = 1;
    const kg_model *model;
    kg_error error;
    ck_assert_int_eq(kg_model_fit(&(kg_resources){.arena = arena}, &self->problem, &self->history,
                                  &model, &error),
                     KG_INVALID);
    ck_assert_ptr_nonnull(strstr(error.message, "at most 2500"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_large_study_uses_all_its_results);
    tcase_add_test(tests, a_set_count_of_experts_is_refused_past_the_limit);
}
