#include "core/math/vector.h"
#include "core/search/propose.h"
#include "tests/check_main.h"
#include "tests/core/model/study.h"

enum { SEEDS = 8, WRONG = 7 };

static void expect_outliers(study *self, size_t count, const size_t *trials, double most_error)
{
    const kg_model *model = study_fit(self);
    const kg_trial_set outliers = study_report(model).outliers;
    ck_assert_uint_eq(outliers.count, count);
    for (size_t i = 0; i < count; i++)
        ck_assert_uint_eq(outliers.trials[i], trials[i]);
    ck_assert_double_lt(study_error(self, model, 200), most_error);
}

START_TEST(a_mislabelled_result_is_listed_and_has_no_weight)
{
    static const double slips[] = {2, 1000};
    study *self = study_create(2, 40, smooth_hills, (uint64_t)_i / 2);
    study_place(self, WRONG, (double[]){0.4, 0.6});
    self->results[WRONG] += slips[_i % 2];
    expect_outliers(self, 1, (size_t[]){WRONG}, 0.02);
}
END_TEST

START_TEST(several_do_not_mask_one_another_in_noise)
{
    study *self = study_create(2, 80, smooth_hills, (uint64_t)_i);
    static const size_t wrong[] = {3, 30, 60};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        study_place(self, wrong[i], (double[]){0.2 + 0.3 * (double)i, 0.5});
        self->results[wrong[i]] += 3;
    }
    study_add_noise(self, 0.05);
    expect_outliers(self, COUNT_OF(wrong), wrong, 0.05);
}
END_TEST

START_TEST(clean_results_have_none)
{
    study *self = study_create(2, 15 + 5 * (size_t)_i, smooth_hills, (uint64_t)_i);
    study_add_noise(self, _i % 2 ? 0.1 : 0);
    expect_outliers(self, 0, NULL, 0.4);
}
END_TEST

static double hills_with_a_well(const double *x)
{
    return smooth_hills(x) - 5 * exp(-(kg_square(x[0] - 0.4) + kg_square(x[1] - 0.6)) / 2e-4);
}

START_TEST(a_narrow_optimum_is_believed)
{
    study *self = study_create(2, 40, hills_with_a_well, (uint64_t)_i);
    const double well[][2] = {{0.4, 0.6}, {0.41, 0.6}, {0.4, 0.585}};
    for (size_t i = 0; i <= (size_t)_i % COUNT_OF(well); i++)
        study_place(self, i, well[i]);
    const kg_model *model = study_fit(self);
    ck_assert_uint_eq(study_report(model).outliers.count, 0);
    const kg_predictions at = study_predict(model, &(kg_question){.count = 1, .points = well[0]});
    ck_assert_double_lt(at.outputs->estimates->mean, -2);
}
END_TEST

START_TEST(a_false_optimum_falls_to_a_repeat)
{
    study *self = study_create(2, 40, smooth_hills, (uint64_t)_i);
    study_place(self, WRONG, (double[]){0.4, 0.6});
    study_place(self, WRONG + 1, (double[]){0.4, 0.6});
    self->results[WRONG] -= 5;
    expect_outliers(self, 1, (size_t[]){WRONG}, 0.02);
}
END_TEST

static double bowl(const double *x)
{
    return 1 + kg_square(x[0] - 0.3) + kg_square(x[1] - 0.7);
}

START_TEST(asks_are_not_misled)
{
    study *self = study_create(2, 25, bowl, (uint64_t)_i);
    study_place(self, WRONG, (double[]){0.32, 0.68});
    self->results[WRONG] *= 10;
    self->problem.search.acquisition = KG_LOWEST_MEAN;
    kg_proposal proposal;
    kg_error error;
    ck_assert_int_eq(kg_propose(&(kg_resources){.arena = arena}, &self->problem, &self->history,
                                &(kg_request){.count = 1}, &proposal, &error),
                     KG_OK);
    ck_assert_double_lt(bowl(proposal.suggestions->point), 1 + 1e-4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mislabelled_result_is_listed_and_has_no_weight, 0, 2 * SEEDS);
    tcase_add_loop_test(tests, several_do_not_mask_one_another_in_noise, 0, SEEDS);
    tcase_add_loop_test(tests, clean_results_have_none, 0, 2 * SEEDS);
    tcase_add_loop_test(tests, a_narrow_optimum_is_believed, 0, SEEDS);
    tcase_add_loop_test(tests, a_false_optimum_falls_to_a_repeat, 0, SEEDS);
    tcase_add_loop_test(tests, asks_are_not_misled, 0, SEEDS);
}
