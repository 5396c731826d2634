/* The model of one output, as the search and predictions see it.
 *
 * Moments are in the model's own units, in which its belief is Gaussian and the results span
 * about 1. The map to those is increasing. Points are in unit form. A surrogate holds scratch
 * memory, so it serves one thread. */
#ifndef KG_CORE_SURROGATE_SURROGATE_H
#define KG_CORE_SURROGATE_SURROGATE_H

#include "core/gp/posterior.h"
#include "core/surrogate/experts.h"
#include "core/surrogate/outliers.h"

/* But for the first, a surrogate models a function behind the results, and cannot predict them. */
typedef enum { KG_AS_TOLD, KG_AS_CLIPPED, KG_AS_VERDICTS } kg_reading;

/* Coupled outputs share everything but the member. */
typedef struct {
    kg_mixture mixture;
    kg_outliers outliers;
    size_t member;
    bool read_only;
    bool target_only; /* it ignores results at the other fidelities */
    kg_reading reading;
    double band_factor; /* multiplies every deviation; 1 to begin with */

    /* Scratch, by expert. */
    kg_posterior **posteriors;
    kg_moments *beliefs, *blocks;
    double *weights, *pulls, *d_means, *d_sds;
} kg_surrogate;

/* Conditions on a dataset, which it borrows, leaving room for spare observations. If it screens,
 * outliers get no weight. There are as many experts as the settings name, or one. NULL if nothing
 * fits. */
kg_surrogate *kg_surrogate_create(kg_arena *arena, const kg_dataset *data, const kg_choice *choice,
                                  size_t spare, bool screen);
kg_surrogate *kg_surrogate_of(kg_arena *arena, kg_mixture mixture, kg_outliers outliers);
/* The same model, seen from another of its coupled outputs. */
kg_surrogate *kg_surrogate_member(kg_arena *arena, const kg_surrogate *surrogate, size_t member);
/* A copy that ignores observations. Views of one surrogate may be used on different threads. */
kg_surrogate *kg_surrogate_view(kg_arena *arena, const kg_surrogate *surrogate);

/* As kg_posterior_batch and kg_posterior_at. */
void kg_surrogate_batch(kg_surrogate *surrogate, size_t count, const double *points,
                        kg_moments *moments);
kg_moments kg_surrogate_at(kg_surrogate *surrogate, const double *point, double *d_mean,
                           double *d_sd);
/* Fills the lower triangle of the covariance of as many points as it has rows, without the band
 * factor. */
void kg_surrogate_covariance(kg_arena *arena, kg_surrogate *surrogate, const double *points,
                             kg_matrix covariance);
/* Takes the mean at a point as if it had been told, with the usual noise or exactly, if there is
 * room. That narrows the belief and leaves the mean alone, until it is forgotten. */
void kg_surrogate_believe(kg_surrogate *surrogate, const double *point, bool exact);
void kg_surrogate_forget(kg_surrogate *surrogate);

/* The deviation of a result about the noise-free function. */
double kg_surrogate_noise(kg_surrogate *surrogate, const double *point);

/* Spans the results that it was fitted to, in the user's units. */
kg_member kg_surrogate_range(const kg_surrogate *surrogate);

/* To the model's units: a result in its dataset, one of its limits, or infinity. */
double kg_surrogate_from_user(const kg_surrogate *surrogate, double result);
double kg_surrogate_to_user(const kg_surrogate *surrogate, double value);
/* The derivative of kg_surrogate_to_user. */
double kg_surrogate_stretch(const kg_surrogate *surrogate, double value);
/* A belief, in the user's units. */
kg_estimate kg_surrogate_estimate(const kg_surrogate *surrogate, kg_moments moments);

#endif
