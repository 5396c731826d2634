/* The best trials so far, by what was measured. */
#ifndef KG_CORE_SURROGATE_STANDING_H
#define KG_CORE_SURROGATE_STANDING_H

#include "core/surrogate/evidence.h"

/* Completed trials, the best first. The feasible ones, which also count (kg_point_counts) and
 * have every objective, lead: in order of a single objective, or else the latest first. The other
 * trials that count follow, by how far they are from meeting the constraints. Last come those that
 * do not, such as a cheap fidelity's, in the same order among themselves. */
typedef struct {
    size_t count, feasible_count;
    size_t *trials;
} kg_standing;

kg_standing kg_standing_of(kg_arena *arena, const kg_evidence *evidence, size_t most);

/* How far a fairly good result lags behind the best, at a unit point, in the user's units. It is
 * judged from the first results that are not in the crowd around that. NaN if they are too few. */
double kg_typical_lag(kg_arena *arena, const kg_evidence *evidence, size_t output,
                      const double *point, double best);

/* 1 for an output to minimize, and -1 for one to maximize. */
static inline double kg_sign_of(const kg_output *output)
{
    return output->role == KG_MAXIMIZE ? -1 : 1;
}

#endif
