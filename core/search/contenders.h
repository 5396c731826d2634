/* The trials that a new result has to beat, however long the history. */
#ifndef KG_CORE_SEARCH_CONTENDERS_H
#define KG_CORE_SEARCH_CONTENDERS_H

#include "core/surrogate/standing.h"

/* As kg_standing_of. With several objectives it sets its own limit instead, and the trials on the
 * front lead. */
kg_standing kg_contenders_of(kg_arena *arena, const kg_evidence *evidence, size_t most);

/* Keeps those of some feasible trials that no other dominates, in order of the first objective.
 * Returns how many. */
size_t kg_keep_front(kg_arena *arena, const kg_evidence *evidence, size_t count, size_t *trials);

#endif
