/* The valid point of highest merit. Points are in unit form. */
#ifndef KG_CORE_SEARCH_MAXIMIZE_H
#define KG_CORE_SEARCH_MAXIMIZE_H

#include "core/search/merit.h"
#include "core/space/region.h"

/* A place to keep away from. */
typedef struct {
    const double *centre;
    double radius;
} kg_ball;

typedef struct {
    const kg_space *space;
    kg_region *region;
    const kg_point_set *used; /* never returned */
    size_t ball_count;
    const kg_ball *balls; /* entered only if nothing else is left */

    size_t anchor_count;
    const double *const *anchors; /* good points, the best first, to look around */
    double reach;                 /* from the first anchor along any variable; 1 is everywhere */

    size_t candidate_count;
    const double *candidates; /* if not NULL, the only points to choose from */
} kg_ground;

/* Returns the merit of the point, or NaN if it found none. */
double kg_maximize(kg_arena *arena, const kg_merit *merit, const kg_ground *ground,
                   kg_random *random, double *point);

#endif
