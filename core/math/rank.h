/* Orderings. Ties keep their original order, so results do not depend on the C library. */
#ifndef KG_CORE_MATH_RANK_H
#define KG_CORE_MATH_RANK_H

#include "core/math/arena.h"

/* The indices of the `wanted` smallest of count keys, from the smallest up. wanted <= count, and
 * no key is NaN. */
size_t *kg_smallest(kg_arena *arena, size_t count, const double *keys, size_t wanted);

#endif
