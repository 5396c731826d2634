/* The part of a space in which one ask may choose. Points here are in unit form unless named
 * natural. A point is valid if it is rounded, admitted by the space and has the fixed values. */
#ifndef KG_CORE_SPACE_REGION_H
#define KG_CORE_SPACE_REGION_H

#include "core/math/random.h"
#include "core/space/space.h"

typedef struct kg_region kg_region;

/* fixed is a natural point with NaN where a variable is free, or NULL. Fixing a conditional
 * variable makes only points where it is active valid. NULL if no point is valid.
 * A region holds scratch memory, so it serves one thread. */
kg_region *kg_region_create(kg_arena *arena, const kg_space *space, const double *fixed);
const kg_space *kg_region_space(const kg_region *region);

/* Draws a valid point, spread evenly over the region (a mixture's simplex too). */
void kg_region_sample(kg_region *region, kg_random *random, double *unit);

/* The unit form of the value that has a share (in 0..1) of a variable's values below it. */
double kg_region_quantile(const kg_region *region, size_t variable, double share);

/* Rounds any finite point, sets its fixed values and marks what is inactive. Returns whether that
 * has made it valid. */
bool kg_region_round(kg_region *region, double *unit);

/* Moves any finite point to a valid one nearby, and leaves a valid one alone. A variable that
 * becomes active starts from the value that it holds, or its first level. False if none was
 * found. This is on the search's hot path: in a box of plain floats it only clamps. */
bool kg_region_repair(kg_region *region, kg_random *random, double *unit);

/* The natural form of a valid point, with the fixed values exactly as given. */
void kg_region_to_natural(const kg_region *region, const double *unit, double *natural);

/* Whether a local optimizer may move a variable of a valid point: it is ordered, active there,
 * not fixed, has more than one value, and no condition or exclusion mentions it. */
bool kg_region_can_slide(const kg_region *region, const double *unit, size_t variable);

/* The sum of a linear constraint at a point whose sliding variables need not be rounded, and
 * its gradient in unit form. */
double kg_region_linear_sum(const kg_region *region, size_t linear, const double *unit,
                            double *gradient);

/* A set of unit points. Coordinates within 1e-12 count as equal, so a point is still recognized
 * after a trip through its natural form. */
typedef struct kg_point_set kg_point_set;

/* The points that are added are borrowed, not copied. Add no more than the capacity. */
kg_point_set *kg_point_set_create(kg_arena *arena, size_t dimension, size_t capacity);
void kg_point_set_add(kg_point_set *set, const double *unit);
bool kg_point_set_has(const kg_point_set *set, const double *unit);
size_t kg_point_set_count(const kg_point_set *set);

/* Finds a valid point that is not in used. False if there is none, or if millions of dead ends
 * hide it. */
bool kg_region_find_unused(kg_region *region, const kg_point_set *used, kg_random *random,
                           double *unit);

#endif
