/* Scripts often report a crash as a result: some huge number, the same each time. No model can fit
 * that beside the real results, so the search takes it for the failure that it is. */
#ifndef KG_CORE_SEARCH_PENALTIES_H
#define KG_CORE_SEARCH_PENALTIES_H

#include "core/surrogate/evidence.h"

/* Fails the trials that share an objective's worst result, if that is far beyond all the others. */
void kg_fail_penalties(kg_evidence *evidence);

#endif
