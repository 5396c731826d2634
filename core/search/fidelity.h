/* At which level of fidelity to try a point. The point itself is always chosen at the target. */
#ifndef KG_CORE_SEARCH_FIDELITY_H
#define KG_CORE_SEARCH_FIDELITY_H

#include "core/search/batch.h"
#include "core/search/outlook.h"

/* Moves a unit point to the level that teaches the most about the target for its cost. */
void kg_choose_fidelity(const kg_batch *batch, const kg_outlook *outlook, double *point);

#endif
