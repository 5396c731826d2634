/* Which results no other beats. All objectives are minimized. */
#ifndef KG_CORE_SEARCH_DOMINANCE_H
#define KG_CORE_SEARCH_DOMINANCE_H

#include "core/math/arena.h"

/* Writes the indices of the rows of results that no other dominates, in order of their first
 * objective. Returns how many. */
size_t kg_nondominated(kg_arena *arena, size_t objectives, size_t count, const double *results,
                       size_t *indices);

#endif
