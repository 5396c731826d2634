/* A depth-first search for a valid point, trying the values nearest to a target first. */
#ifndef KG_CORE_SPACE_WALK_H
#define KG_CORE_SPACE_WALK_H

#include "core/space/region.h"
#include "core/space/stir.h"

typedef struct kg_walker kg_walker;

typedef struct {
    const double *target;     /* natural and within the bounds, but not rounded or inactive */
    const kg_point_set *used; /* points to pass over, or NULL */
    double effort;            /* about how many values may be tried, beyond a few descents */
    kg_random *random;
} kg_walk;

kg_walker *kg_walker_create(kg_arena *arena, const kg_layout *layout);

/* Writes a natural point. */
kg_verdict kg_walk_near(kg_walker *walker, const kg_walk *walk, double *natural);
/* The same for any valid point, with great effort, and the same one on every call. */
kg_verdict kg_walk_anywhere(kg_walker *walker, double *natural);
/* Moves a valid natural point to a random one with the same mentioned values. */
void kg_walk_at_random(kg_walker *walker, kg_random *random, double *natural);

#endif
