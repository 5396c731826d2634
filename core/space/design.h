/* Points that fill a region, for when there is no model to ask. */
#ifndef KG_CORE_SPACE_DESIGN_H
#define KG_CORE_SPACE_DESIGN_H

#include "core/space/region.h"

typedef enum { KG_DESIGN_AUTO, KG_DESIGN_LHS, KG_DESIGN_SOBOL } kg_design_kind;
/* By kind, ending in NULL. */
extern const char *const kg_design_names[];

typedef struct {
    kg_design_kind kind;
    uint64_t seed;
    size_t size;         /* of the planned design */
    size_t taken_count;  /* points that exist already, whoever chose them */
    const double *taken; /* in unit form, row by row */
} kg_design;

/* Writes up to count valid unit points that are not in used, adds them to it, and returns how
 * many: fewer only if the region has run out.
 *
 * Asking one at a time gives the same planned design as asking for it whole. Points that came
 * from elsewhere stand in for the planned ones nearest to them. A call that reaches past the
 * plan goes on filling the gaps between all that are taken. A plan holds at most 4,096 points,
 * and 1,414 in 1,000 variables. The scratch memory is given back to the arena. */
size_t kg_design_next(kg_arena *arena, kg_region *region, const kg_design *design,
                      kg_point_set *used, size_t count, double *units);

/* A bound on the arena memory of one region and a design of this size in it. */
size_t kg_design_bytes(const kg_space *space, size_t size);

#endif
