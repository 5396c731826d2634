/* A constraint that reports only "pass" or "fail" is a step, which no smooth model fits. So it is
 * classified, as success is. */
#ifndef KG_CORE_SEARCH_VERDICTS_H
#define KG_CORE_SEARCH_VERDICTS_H

#include "core/surrogate/evidence.h"

/* If the rows are such verdicts, replaces them with results of a smooth function that crosses the
 * constraint's limit where they change. Returns whether it did. */
bool kg_smooth_verdicts(kg_arena *arena, const kg_problem *problem, kg_dataset *data);

#endif
