/* How much a point is worth trying: a criterion on the objectives, weighed against the
 * constraints. Points are in unit form, and all values in their surrogate's units. */
#ifndef KG_CORE_SEARCH_MERIT_H
#define KG_CORE_SEARCH_MERIT_H

#include "core/math/parallel.h"
#include "core/search/criteria.h"
#include "core/search/hypervolume.h"
#include "core/surrogate/surrogate.h"

typedef struct {
    size_t output;
    kg_surrogate *surrogate;
    double sign;         /* -1 for a goal to maximize, and else 1 */
    double lower, upper; /* of a limit */
    bool equality;
    double strictness; /* a power on its probability, less 1 */
} kg_target;

/* Beliefs times the sign. */
double kg_target_mean(const kg_target *target, const double *point);
kg_moments kg_target_belief(const kg_target *target, const double *point);

typedef struct {
    const kg_space *space;
    size_t dimension;
    size_t goal_count, limit_count;
    const kg_target *goals, *limits;

    /* Summed over the goals, unless there is a front. With neither, the goal's mean itself. */
    kg_criterion criterion;
    kg_aim aim;
    kg_front *front;
    double doubt;         /* multiplies the goals' deviations: below 1, the search is greedier */
    double edge_discount; /* the log of a further factor that divides them in a corner */
    double noise;         /* of a single goal's results, if the criterion is to allow for it */

    /* If hard, each limit must hold for mean -+ leeway * sd. If not, it weights by probability. */
    bool hard_limits;
    double leeway;

    kg_executor executor; /* for batches, and for whoever climbs */

    /* Scratch, from kg_merit_prepare. */
    kg_moments *moments;
    kg_score *slopes;
    double *d_means, *d_sds;
} kg_merit;

/* Call once the counts are set. Copies of a merit share the scratch. */
void kg_merit_prepare(kg_arena *arena, kg_merit *merit);

/* A copy for another thread, of a merit without a front. */
kg_merit kg_merit_view(kg_arena *arena, const kg_merit *merit);

/* Whether the mean of every limit holds. */
bool kg_merit_expects_feasible(const kg_merit *merit, const double *point);

/* Never NaN. A point that breaks a hard limit scores below all that do not. */
void kg_merit_batch(kg_arena *arena, const kg_merit *merit, size_t count, const double *points,
                    double *scores);

/* The score without the hard limits, and its gradient. */
double kg_merit_at(const kg_merit *merit, const double *point, double *gradient);

/* The hard limits as functions for kg_minimize: the equalities, or the inequalities. Returns how
 * many there are, and fills their values and gradients if point is not NULL. */
size_t kg_merit_constraints(const kg_merit *merit, bool equalities, const double *point,
                            double *values, double *gradients);

#endif
