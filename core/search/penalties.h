/* A run that crashes or diverges often reports a result all the same: some huge number. No model
 * can fit that beside the real results, so the search takes it for the failure that it is. */
#ifndef KG_CORE_SEARCH_PENALTIES_H
#define KG_CORE_SEARCH_PENALTIES_H

#include "core/surrogate/evidence.h"

/* Fails the trials with such a value of an objective. Its best feasible result is never one. */
void kg_fail_penalties(kg_arena *arena, kg_evidence *evidence);

#endif
