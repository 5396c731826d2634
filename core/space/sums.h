/* The linear constraints while axes are given values one after another: what the sums are so far,
 * and what the later axes can still make of them. Values are amounts (core/space/layout.h). */
#ifndef KG_CORE_SPACE_SUMS_H
#define KG_CORE_SPACE_SUMS_H

#include "core/space/layout.h"

typedef struct kg_sums kg_sums;

typedef struct {
    double low, high;
} kg_interval;

kg_sums *kg_sums_create(kg_arena *arena, const kg_layout *layout);

/* Starts over, heading for a natural point that need not be rounded. */
void kg_sums_begin(kg_sums *sums, const double *target);
/* Takes note of which axes are active, once all the mentioned ones have values. */
void kg_sums_settle_activity(kg_sums *sums, const double *natural);

/* In what follows, each axis before depth has been put. */

/* Aims the axes from depth on at a point near the target that meets every row, steps aside. */
kg_verdict kg_sums_relax(kg_sums *sums, size_t depth);
/* The amount that this axis should come close to, making up for the rounding of earlier ones. */
double kg_sums_aim(const kg_sums *sums, size_t depth);
/* No amount outside this leads to a valid point. */
kg_interval kg_sums_room(const kg_sums *sums, size_t depth);
/* False if some row can no longer be met. */
bool kg_sums_put(kg_sums *sums, size_t depth, double amount);

#endif
