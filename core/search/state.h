/* What one ask hands to the next, as bytes. */
#ifndef KG_CORE_SEARCH_STATE_H
#define KG_CORE_SEARCH_STATE_H

#include "core/search/models.h"
#include "core/search/propose.h"

/* Returns count memories, all zeroed if the state does not hold just that many. */
kg_memory *kg_state_read(kg_arena *arena, kg_state state, size_t count);
kg_state kg_state_write(kg_arena *arena, size_t count, const kg_memory *memories);

#endif
