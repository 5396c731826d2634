/* The model of one output, as the search and predictions see it.
 *
 * Moments are in the model's own units, in which its belief is Gaussian and the results span
 * about 1. The map to those is increasing. Points are in unit form. A surrogate holds scratch
 * memory, so it serves one thread. */
#ifndef KG_CORE_SURROGATE_SURROGATE_H
#define KG_CORE_SURROGATE_SURROGATE_H

#include "core/gp/posterior.h"
#include "core/surrogate/choice.h"

/* Coupled outputs share everything but the member. */
typedef struct {
    kg_gp *gp;
    kg_posterior *posterior;
    size_t member;
} kg_surrogate;

/* Conditions on all of a dataset, which it borrows, leaving room for spare observations.
 * NULL if that is not possible. */
kg_surrogate *kg_surrogate_create(kg_arena *arena, const kg_dataset *data, const kg_choice *choice,
                                  size_t spare);
/* The same model, seen from another of its coupled outputs. */
kg_surrogate *kg_surrogate_member(kg_arena *arena, const kg_surrogate *surrogate, size_t member);

/* As kg_posterior_batch and kg_posterior_at. */
void kg_surrogate_batch(kg_surrogate *surrogate, size_t count, const double *points,
                        kg_moments *moments);
kg_moments kg_surrogate_at(kg_surrogate *surrogate, const double *point, double *d_mean,
                           double *d_sd);
/* Takes a value as if it had been told, if there is room. */
void kg_surrogate_observe(kg_surrogate *surrogate, const double *point, double value);

/* The deviation of a result about the noise-free function. */
double kg_surrogate_noise(const kg_surrogate *surrogate, const double *point);

/* Spans the results that it was fitted to, in the user's units. */
kg_member kg_surrogate_range(const kg_surrogate *surrogate);

/* To the model's units: a result in its dataset, one of its limits, or infinity. */
double kg_surrogate_from_user(const kg_surrogate *surrogate, double result);
double kg_surrogate_to_user(const kg_surrogate *surrogate, double value);
/* A belief, in the user's units. */
kg_estimate kg_surrogate_estimate(const kg_surrogate *surrogate, kg_moments moments);

#endif
