/* What the models believe once the pending trials are counted in, and what is to be beaten.
 * Points are in unit form, and values in the surrogates' units, signed so that less is better. */
#ifndef KG_CORE_SEARCH_OUTLOOK_H
#define KG_CORE_SEARCH_OUTLOOK_H

#include "core/search/merit.h"
#include "core/surrogate/standing.h"

typedef struct {
    const kg_evidence *evidence;
    kg_surrogate **surrogates; /* as kg_fit_models returns them */
    kg_merit merit;            /* its targets and scratch; the rest is for a strategy to set */

    /* The best completed trials: the feasible ones by their expected value, then the others. */
    size_t leader_count, feasible_count;
    const double **leaders;

    /* Feasible results as the models expect them: first the leaders', then the pending trials'. */
    size_t result_count;
    const double **result_points;
    double *results; /* by result, then goal */
    double *worst;   /* by goal, of all that was told */

    double boldness; /* a factor on the deviations, for a trial at the target fidelity */

    size_t setbacks;                     /* the latest failures in a row, but for the first */
    size_t pending_count, earlier_count; /* the first of them are from earlier asks */
    const double **pending;
} kg_outlook;

/* Leaves room for spare pending trials. NULL if the models give no reason to prefer any point. */
kg_outlook *kg_outlook_create(kg_arena *arena, const kg_evidence *evidence,
                              const kg_standing *standing, kg_surrogate **surrogates, size_t spare);

/* How many rows kg_outlook_create adds to the goals' surrogates. */
size_t kg_believed_failures(const kg_evidence *evidence);

/* Under noise, expected improvement keeps returning to the best point, for what is uncertain about
 * its value. Only the difference from it matters, so this takes that value as known, in a spare
 * row, and tells the merit the noise. Without noise it changes nothing. */
void kg_outlook_allow_for_noise(kg_outlook *outlook);

/* Until there is a result at the target fidelity, most of the doubt there is about an offset, which
 * says nothing of where to go. This takes the target's value at the best trial as known. */
void kg_outlook_pin_target(kg_arena *arena, const kg_outlook *outlook);

/* Where a cheap level can be trusted to explore, trials at the target need not gamble. */
void kg_outlook_leave_exploring_to_cheap(kg_outlook *outlook);

/* Takes it that a trial at this point, which is borrowed, will come out as expected. */
void kg_outlook_add_pending(kg_outlook *outlook, const double *point);

/* For an outlook with one goal. */
double kg_value_to_beat(const kg_outlook *outlook);

#endif
