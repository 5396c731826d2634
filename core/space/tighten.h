/* Bounds that the linear constraints imply.
 *
 * Additives that may each go from 0 to 100 but must sum to at most 1 fill a speck of their box.
 * Every length that the search assumes is a share of a range, so it searches a box that fits. */
#ifndef KG_CORE_SPACE_TIGHTEN_H
#define KG_CORE_SPACE_TIGHTEN_H

#include "core/space/space.h"

/* A space that admits the same points, with the same steps. It borrows from the given one. */
kg_space kg_space_tightened(kg_arena *arena, const kg_space *space);

#endif
