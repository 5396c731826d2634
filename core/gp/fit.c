#include "core/gp/fit.h"

#include "core/gp/likelihood.h"
#include "core/math/minimize.h"
#include "core/math/vector.h"

/* In warped units, where the results span 1. */
static const double MOST_JITTER_VARIANCE = 1e-7;

/* The optimizer sees the free entries only, each divided by its stride. */
typedef struct {
    kg_gradient_pass pass;
    const kg_parameter *parameters;
    size_t free_count, *free;
    double *strides;
    double *theta, *gradient;
    bool climbing, fits_noise;
    double highest, log_signal; /* the best score so far, and the signal there */
} climb;

static double *complete(kg_arena *arena, const kg_gp *gp, const kg_parameter *parameters,
                        const double *theta)
{
    double *full = kg_doubles(arena, gp->layout.count);
    for (size_t p = 0; p < gp->layout.count; p++) {
        const kg_parameter *parameter = &parameters[p];
        full[p] = isnan(theta[p]) ? parameter->start
                                  : kg_clamp(theta[p], parameter->lower, parameter->upper);
    }
    return full;
}

/* A rough guess at how far an entry can move before the likelihood minds. Steps that are in
 * proportion to it spare the optimizer most of its first evaluations. */
static double stride_of(const kg_gp *gp, size_t p)
{
    const kg_layout *layout = &gp->layout;
    const double rows = (double)gp->count, by_rows = 1 / sqrt(1 + rows / 2);
    if ((p >= layout->trend && p < layout->common_scale) || p >= layout->interaction)
        return 1.5;
    if (p >= layout->scales && p < layout->warps)
        return 1 / sqrt(2 + rows / (double)gp->data->space->count);
    if (p >= layout->warps && p < layout->coupling)
        return by_rows * ((p - layout->warps) % KG_WARP_SHAPES == KG_WARP_GAP ? 3 : 0.6);
    return by_rows;
}

/* With a vast enough signal, the jitter can pass for noise, though nothing else knows of it. */
static bool jitter_is_noise(const kg_gp *gp)
{
    const double largest = kg_square(gp->factor.at[0]);
    return gp->jitter * largest * gp->signal > MOST_JITTER_VARIANCE;
}

static double negative_log_posterior(void *context, const double *x, double *gradient)
{
    climb *self = context;
    kg_gp *gp = self->pass.gp;
    for (size_t i = 0; i < self->free_count; i++)
        self->theta[self->free[i]] = x[i] * self->strides[i];
    if (!kg_gp_condition(gp, self->theta))
        return INFINITY;
    double value = kg_log_likelihood(gp->likelihood);
    if (self->fits_noise && jitter_is_noise(gp))
        value += KG_IMPLAUSIBLE;
    if (self->climbing)
        kg_likelihood_gradient(&self->pass, self->gradient);
    for (size_t i = 0; i < self->free_count; i++) {
        const size_t p = self->free[i];
        double slope;
        value += kg_log_prior(&self->parameters[p], self->theta[p], &slope);
        gradient[i] = -(self->gradient[p] + slope) * self->strides[i];
    }
    if (value > self->highest) {
        self->highest = value;
        self->log_signal = log(gp->signal);
    }
    return -value;
}

double kg_gp_fit(kg_arena *arena, kg_gp *gp, size_t evaluations, double to_beat, double *theta)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t count = gp->layout.count;
    climb self = {
        .pass = kg_gradient_pass_create(arena, gp),
        .parameters = kg_parameters_of(arena, gp, theta[gp->layout.signal]),
        .highest = -INFINITY,
        .log_signal = NAN,
        .free = KG_NEW(arena, size_t, count),
        .strides = kg_doubles(arena, count),
        .gradient = kg_zeros(arena, count),
    };
    self.theta = complete(arena, gp, self.parameters, theta);
    double *x = kg_doubles(arena, count);
    double *lower = kg_doubles(arena, count), *upper = kg_doubles(arena, count);
    for (size_t p = 0; p < count; p++) {
        if (!self.parameters[p].free)
            continue;
        const size_t i = self.free_count++;
        self.fits_noise |= p >= gp->layout.noise && p < gp->layout.common_scale;
        self.free[i] = p;
        self.strides[i] = stride_of(gp, p);
        x[i] = self.theta[p] / self.strides[i];
        lower[i] = self.parameters[p].lower / self.strides[i];
        upper[i] = self.parameters[p].upper / self.strides[i];
    }
    self.climbing = evaluations > 1 && self.free_count;

    const kg_minimization problem = {
        .dimension = self.free_count,
        .lower = lower,
        .upper = upper,
        .context = &self,
        .objective = negative_log_posterior,
        .evaluations = evaluations,
        .tolerance = gp->data->settings->priors == KG_NO ? 1e-6 : 0.02,
        .first_step = 1,
        .patience = isfinite(to_beat) ? evaluations / 4 : 0,
        .bar = -to_beat,
    };
    const double score = -kg_minimize(arena, &problem, x);
    kg_fill(count, NAN, theta);
    theta[gp->layout.signal] = self.log_signal;
    for (size_t i = 0; i < self.free_count; i++)
        theta[self.free[i]] = x[i] * self.strides[i];
    kg_arena_release(arena, mark);
    return score;
}

bool kg_gp_apply(kg_arena *arena, kg_gp *gp, const double *theta)
{
    const kg_mark mark = kg_arena_mark(arena);
    const kg_parameter *parameters = kg_parameters_of(arena, gp, theta[gp->layout.signal]);
    const bool done = kg_gp_condition(gp, complete(arena, gp, parameters, theta));
    kg_arena_release(arena, mark);
    return done;
}
