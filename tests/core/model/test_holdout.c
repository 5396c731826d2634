#include "core/gp/holdout.h"
#include "core/gp/posterior.h"
#include "core/math/vector.h"
#include "core/surrogate/subset.h"
#include "tests/check_main.h"
#include "tests/core/sample.h"

/* The same covariance without one result. Its mean must not move, so it is taken as zero. */
static kg_moments refit_without(const kg_gp *gp, size_t row)
{
    size_t *labels = KG_NEW(arena, size_t, gp->count);
    labels[row] = 1;
    kg_gp *rest = kg_gp_create(arena, kg_subset(arena, gp->data, labels, 0), &gp->form, 0);
    rest->profiled = false;
    ck_assert(kg_gp_condition(rest, gp->theta));
    const kg_row *told = &gp->data->rows[row];
    kg_moments at;
    kg_posterior_batch(kg_posterior_create(arena, rest), told->member, 1, told->point, &at);
    at.sd =
        sqrt(kg_square(at.sd) + gp->signal * (kg_gp_fitted_noise(gp, row) + gp->known_noise[row]));
    return at;
}

START_TEST(leaving_one_out_equals_refitting_without_it)
{
    const kg_gp *sample = sample_gp((unsigned)_i, KG_MATERN52, KG_WARP_NONE, 0);
    kg_form form = sample->form;
    form.trend = KG_TREND_NONE;
    kg_gp *gp = kg_gp_create(arena, sample->data, &form, 0);
    ck_assert(kg_gp_condition(gp, sample->theta));
    kg_moments *held_out = KG_NEW(arena, kg_moments, gp->count);
    kg_leave_one_out(arena, gp, held_out);

    const kg_values values = kg_values_of(arena, gp->data);
    for (size_t i = 0; i < values.count; i++) {
        const kg_moments expected = refit_without(gp, values.rows[i]);
        ck_assert_double_eq_tol(held_out[values.rows[i]].mean, expected.mean, 1e-9);
        ck_assert_double_eq_tol(held_out[values.rows[i]].sd, expected.sd, 1e-9);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, leaving_one_out_equals_refitting_without_it, 0, FEATURE_MIXES);
}
