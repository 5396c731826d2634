/* Which gains count when there are several objectives. Nobody has said which trade-offs are of
 * interest, so that is judged from the front so far. */
#ifndef KG_CORE_SEARCH_FRONTIER_H
#define KG_CORE_SEARCH_FRONTIER_H

#include "core/search/plan.h"

/* Gives the plan's merit its front, and anchors its ground on the front's points. */
void kg_aim_at_front(kg_plan *plan);

#endif
