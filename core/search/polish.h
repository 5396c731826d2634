/* Climbing a merit by its gradient, as if steps and integers were continuous. */
#ifndef KG_CORE_SEARCH_POLISH_H
#define KG_CORE_SEARCH_POLISH_H

#include "core/search/merit.h"
#include "core/space/region.h"

typedef struct {
    const kg_space *space;
    kg_region *region;
    const double *lower, *upper; /* a box in unit form */
    const bool *moving;          /* by variable */
    double first_step;
    double to_beat; /* a climb that falls well short of this is cut off; NaN for none */
} kg_climb;

/* Moves a unit point uphill, keeping to the linear constraints and the merit's hard limits as far
 * as it can. Returns kg_merit_at there. */
double kg_polish(kg_arena *arena, const kg_merit *merit, const kg_climb *climb, double *point);

#endif
