/* Whether to run the chosen point at the target fidelity, or to learn more cheaply first. */
#ifndef KG_CORE_SEARCH_FIDELITY_H
#define KG_CORE_SEARCH_FIDELITY_H

#include "core/search/batch.h"
#include "core/search/outlook.h"

/* Replaces a unit point of the target with a trial at another level, there or elsewhere, if that is
 * worth more for its cost. */
void kg_choose_fidelity(const kg_batch *batch, const kg_outlook *outlook, double *point);

#endif
