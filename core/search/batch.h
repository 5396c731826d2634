/* The points of one ask as they are gathered, and where the next may come from. */
#ifndef KG_CORE_SEARCH_BATCH_H
#define KG_CORE_SEARCH_BATCH_H

#include "core/search/maximize.h"
#include "core/search/propose.h"
#include "core/surrogate/evidence.h"

typedef struct {
    kg_arena *arena;
    const kg_evidence *evidence;
    const kg_request *request;
    kg_ground ground;       /* its region, used points and candidates */
    kg_point_set *used;     /* every point that exists, the batch's too */
    double *fixed;          /* natural: the request's, and then the shared values */
    size_t fidelity;        /* the variable whose level is ours to choose, or space->count */
    const double **offered; /* the natural form of each of the ground's candidates */

    size_t count;
    kg_suggestion *suggestions;
    size_t taken_count; /* the trials that are not abandoned, and then the batch */
    double *taken;      /* their unit points */
} kg_batch;

/* KG_INVALID if the request admits no point. */
kg_status kg_batch_start(kg_batch *batch, kg_arena *arena, const kg_evidence *evidence,
                         const kg_request *request, kg_error *error);

/* Moves a unit point of the ground, which lies at the target fidelity, to another level. False,
 * leaving it alone, if it would be invalid or used there, or is among the last of a budget. */
bool kg_batch_move_to_level(const kg_batch *batch, size_t level, double *unit);

/* Adds a valid unit point, and returns the batch's copy of it. */
const double *kg_batch_add(kg_batch *batch, const double *unit, kg_origin origin);

/* Adds up to count points that fill the space, as part of a design of that size. */
void kg_batch_fill(kg_batch *batch, size_t design_size, size_t count, kg_origin origin);

#endif
