#include "core/surrogate/surrogate.h"

#include "core/math/vector.h"

#include <float.h>

enum { BLOCK = 64 };
/* An expert with less weight at a point is not told of an observation there. */
static const double LEAST_WEIGHT = 0.05;

kg_surrogate *kg_surrogate_create(kg_arena *arena, const kg_dataset *data, const kg_choice *choice,
                                  size_t spare, bool screen)
{
    kg_gp *gp = kg_gp_of(arena, data, choice, spare);
    if (!gp)
        return NULL;
    kg_choice cleaned = *choice;
    kg_outliers outliers = {0};
    if (screen)
        gp = kg_without_outliers(arena, gp, spare, &cleaned, &outliers);
    return kg_surrogate_of(arena, kg_mixture_fit(arena, gp, data->settings->experts, spare),
                           outliers);
}

kg_surrogate *kg_surrogate_of(kg_arena *arena, kg_mixture mixture, kg_outliers outliers)
{
    const size_t count = mixture.count, dimension = mixture.data->space->count;
    kg_surrogate *surrogate = KG_NEW(arena, kg_surrogate, 1);
    *surrogate = (kg_surrogate){
        .mixture = mixture,
        .outliers = outliers,
        .band_factor = 1,
        .posteriors = KG_NEW(arena, kg_posterior *, count),
    };
    for (size_t k = 0; k < count; k++)
        surrogate->posteriors[k] = kg_posterior_create(arena, mixture.experts[k]);
    if (count == 1)
        return surrogate;
    surrogate->mixture.gate = kg_gate_view(arena, mixture.gate);
    surrogate->beliefs = KG_NEW(arena, kg_moments, count);
    surrogate->blocks = KG_NEW(arena, kg_moments, count * BLOCK);
    surrogate->weights = kg_doubles(arena, count);
    surrogate->pulls = kg_doubles(arena, count);
    surrogate->d_means = kg_doubles(arena, count * dimension);
    surrogate->d_sds = kg_doubles(arena, count * dimension);
    return surrogate;
}

kg_surrogate *kg_surrogate_member(kg_arena *arena, const kg_surrogate *surrogate, size_t member)
{
    kg_surrogate *view = KG_NEW(arena, kg_surrogate, 1);
    *view = *surrogate;
    view->member = member;
    return view;
}

kg_surrogate *kg_surrogate_view(kg_arena *arena, const kg_surrogate *surrogate)
{
    kg_surrogate *view = kg_surrogate_of(arena, surrogate->mixture, surrogate->outliers);
    view->member = surrogate->member;
    view->band_factor = surrogate->band_factor;
    view->read_only = true;
    return view;
}

/* Blends the experts' own beliefs, and leaves those in the mixture's units. */
static kg_moments blend_at(const kg_surrogate *self, const double *point)
{
    for (size_t k = 0; k < self->mixture.count; k++)
        self->beliefs[k].mean += kg_expert_offset(&self->mixture, k, self->member);
    kg_gate_weights(self->mixture.gate, point, self->weights);
    return kg_blend(self->mixture.count, self->weights, self->beliefs);
}

static void blend_batch(const kg_surrogate *self, size_t count, const double *points,
                        kg_moments *moments)
{
    for (size_t i = 0; i < count; i++) {
        const double *point = points + i * self->mixture.data->space->count;
        for (size_t k = 0; k < self->mixture.count; k++) {
            kg_moments *block = self->blocks + k * BLOCK;
            if (i % BLOCK == 0)
                kg_posterior_batch(self->posteriors[k], self->member, kg_fewer(BLOCK, count - i),
                                   point, block);
            self->beliefs[k] = block[i % BLOCK];
        }
        moments[i] = blend_at(self, point);
    }
}

void kg_surrogate_batch(kg_surrogate *surrogate, size_t count, const double *points,
                        kg_moments *moments)
{
    if (surrogate->mixture.count == 1)
        kg_posterior_batch(surrogate->posteriors[0], surrogate->member, count, points, moments);
    else
        blend_batch(surrogate, count, points, moments);
    for (size_t i = 0; i < count; i++)
        moments[i].sd *= surrogate->band_factor;
}

static void mean_gradient(const kg_surrogate *self, const double *point, kg_moments blend,
                          double *gradient)
{
    const size_t dimension = self->mixture.data->space->count;
    kg_fill(dimension, 0, gradient);
    for (size_t k = 0; k < self->mixture.count; k++) {
        self->pulls[k] = self->weights[k] * (self->beliefs[k].mean - blend.mean);
        for (size_t v = 0; v < dimension; v++)
            gradient[v] += self->weights[k] * self->d_means[k * dimension + v];
    }
    kg_gate_backward(self->mixture.gate, point, self->pulls, gradient);
}

static void sd_gradient(const kg_surrogate *self, const double *point, kg_moments blend,
                        double *gradient)
{
    const size_t dimension = self->mixture.data->space->count;
    kg_fill(dimension, 0, gradient);
    for (size_t k = 0; k < self->mixture.count; k++) {
        const double share = self->weights[k] / blend.sd, sd = self->beliefs[k].sd;
        const double gap = self->beliefs[k].mean - blend.mean;
        self->pulls[k] = share * (kg_square(sd) + kg_square(gap) - kg_square(blend.sd)) / 2;
        for (size_t v = 0, at = k * dimension; v < dimension; v++, at++)
            gradient[v] += share * (sd * self->d_sds[at] + gap * self->d_means[at]);
    }
    kg_gate_backward(self->mixture.gate, point, self->pulls, gradient);
}

static kg_moments blend_with_gradients(const kg_surrogate *self, const double *point,
                                       double *d_mean, double *d_sd)
{
    const size_t dimension = self->mixture.data->space->count;
    for (size_t k = 0; k < self->mixture.count; k++)
        self->beliefs[k] = kg_posterior_at(self->posteriors[k], self->member, point,
                                           d_mean || d_sd ? self->d_means + k * dimension : NULL,
                                           d_sd ? self->d_sds + k * dimension : NULL);
    const kg_moments blend = blend_at(self, point);
    if (d_mean)
        mean_gradient(self, point, blend, d_mean);
    if (d_sd)
        sd_gradient(self, point, blend, d_sd);
    return (kg_moments){blend.mean, d_sd ? blend.sd : 0};
}

kg_moments kg_surrogate_at(kg_surrogate *surrogate, const double *point, double *d_mean,
                           double *d_sd)
{
    const kg_moments at =
        surrogate->mixture.count == 1
            ? kg_posterior_at(surrogate->posteriors[0], surrogate->member, point, d_mean, d_sd)
            : blend_with_gradients(surrogate, point, d_mean, d_sd);
    for (size_t v = 0; d_sd && v < surrogate->mixture.data->space->count; v++)
        d_sd[v] *= surrogate->band_factor;
    return (kg_moments){at.mean, at.sd * surrogate->band_factor};
}

/* Each expert adds its own covariance and its departure from the blend, scaled by the roots of its
 * weights. So the sum is a covariance, and has the blend's variances on its diagonal. */
static void blend_covariance(kg_arena *arena, kg_surrogate *self, const size_t *members,
                             const double *points, kg_matrix covariance)
{
    const size_t count = covariance.rows, experts = self->mixture.count;
    double *roots = kg_doubles(arena, experts * count), *gaps = kg_doubles(arena, experts * count);
    for (size_t i = 0; i < count; i++) {
        const double *point = points + i * self->mixture.data->space->count;
        const double mean = kg_surrogate_at(self, point, NULL, NULL).mean;
        for (size_t k = 0; k < experts; k++) {
            roots[k * count + i] = sqrt(self->weights[k]);
            gaps[k * count + i] = self->beliefs[k].mean - mean;
        }
        kg_fill(count - i, 0, kg_column_of(covariance, i) + i);
    }
    const kg_matrix own = {count, count, count, kg_doubles(arena, count * count)};
    for (size_t k = 0; k < experts; k++, roots += count, gaps += count) {
        kg_posterior_covariance(arena, self->posteriors[k], members, points, own);
        for (size_t j = 0; j < count; j++)
            for (size_t i = j; i < count; i++)
                kg_column_of(covariance, j)[i] +=
                    roots[i] * roots[j] * (kg_column_of(own, j)[i] + gaps[i] * gaps[j]);
    }
}

void kg_surrogate_covariance(kg_arena *arena, kg_surrogate *surrogate, const double *points,
                             kg_matrix covariance)
{
    const kg_mark mark = kg_arena_mark(arena);
    size_t *members = KG_NEW(arena, size_t, covariance.rows);
    for (size_t i = 0; i < covariance.rows; i++)
        members[i] = surrogate->member;
    if (surrogate->mixture.count == 1)
        kg_posterior_covariance(arena, surrogate->posteriors[0], members, points, covariance);
    else
        blend_covariance(arena, surrogate, members, points, covariance);
    kg_arena_release(arena, mark);
}

/* Each expert is moved by as much as the blend, so that none learns another's piece. */
void kg_surrogate_believe(kg_surrogate *surrogate, const double *point, bool exact)
{
    const kg_mixture *mixture = &surrogate->mixture;
    const size_t member = surrogate->member;
    if (surrogate->read_only)
        return;
    (void)kg_surrogate_at(surrogate, point, NULL, NULL);
    for (size_t k = 0; k < mixture->count; k++) {
        if (mixture->count > 1 && surrogate->weights[k] < LEAST_WEIGHT)
            continue;
        kg_gp *gp = mixture->experts[k];
        const double mean =
            kg_posterior_at(surrogate->posteriors[k], member, point, NULL, NULL).mean;
        const size_t task = kg_task_of(&gp->features, member, point);
        const double variance = exact ? 0 : gp->signal * kg_gp_task_noise(gp, task, mean);
        (void)kg_gp_observe(gp, surrogate->posteriors[k], member, point, mean, variance);
    }
}

void kg_surrogate_forget(kg_surrogate *surrogate)
{
    for (size_t k = 0; k < surrogate->mixture.count; k++)
        kg_gp_forget(surrogate->mixture.experts[k]);
}

double kg_surrogate_noise(kg_surrogate *surrogate, const double *point)
{
    const kg_mixture *mixture = &surrogate->mixture;
    const double mean = kg_surrogate_at(surrogate, point, NULL, NULL).mean;
    double variance = 0;
    for (size_t k = 0; k < mixture->count; k++) {
        const kg_gp *gp = mixture->experts[k];
        const size_t task = kg_task_of(&gp->features, surrogate->member, point);
        const double own = mean - kg_expert_offset(mixture, k, surrogate->member);
        const double weight = mixture->gate ? surrogate->weights[k] : 1;
        variance += weight * gp->signal * kg_gp_task_noise(gp, task, own);
    }
    return sqrt(variance);
}

kg_member kg_surrogate_range(const kg_surrogate *surrogate)
{
    return surrogate->mixture.data->members[surrogate->member];
}

static const kg_warp *warp_of(const kg_surrogate *surrogate)
{
    return &surrogate->mixture.experts[0]->warps[surrogate->member];
}

double kg_surrogate_from_user(const kg_surrogate *surrogate, double result)
{
    return kg_warp_apply(warp_of(surrogate), result).value;
}

double kg_surrogate_to_user(const kg_surrogate *surrogate, double value)
{
    return kg_clamp(kg_warp_invert(warp_of(surrogate), value), -DBL_MAX, DBL_MAX);
}

double kg_surrogate_stretch(const kg_surrogate *surrogate, double value)
{
    const double slope =
        kg_warp_apply(warp_of(surrogate), kg_surrogate_to_user(surrogate, value)).slope;
    if (slope > 0 && isfinite(slope))
        return 1 / slope;
    /* Past a floor or a ceiling, only the inverse of the warp is defined. */
    const double step = 1e-6;
    return (kg_surrogate_to_user(surrogate, value + step) -
            kg_surrogate_to_user(surrogate, value - step)) /
           (2 * step);
}

/* Under a warp the belief is skewed, and its true mean can be ruled by a far tail that no data
 * support. So this gives its median, and the deviation of a Gaussian as wide. Without a warp
 * those are the mean and the deviation. */
kg_estimate kg_surrogate_estimate(const kg_surrogate *surrogate, kg_moments moments)
{
    const double above = kg_surrogate_to_user(surrogate, moments.mean + moments.sd);
    const double below = kg_surrogate_to_user(surrogate, moments.mean - moments.sd);
    /* Far outside the bounds both ends may overflow, and that is no certainty. */
    const bool overflows = fabs(above) == DBL_MAX || fabs(below) == DBL_MAX;
    return (kg_estimate){
        .mean = kg_surrogate_to_user(surrogate, moments.mean),
        .std = overflows ? DBL_MAX : above / 2 - below / 2,
        .lower = kg_surrogate_to_user(surrogate, moments.mean - KG_Z95 * moments.sd),
        .upper = kg_surrogate_to_user(surrogate, moments.mean + KG_Z95 * moments.sd),
    };
}
