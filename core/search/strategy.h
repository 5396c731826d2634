/* When to search globally, when to polish the best point, and when to look elsewhere. */
#ifndef KG_CORE_SEARCH_STRATEGY_H
#define KG_CORE_SEARCH_STRATEGY_H

#include "core/search/plan.h"
#include "core/search/propose.h"

/* Chooses the unit point of the study's turn-th trial. The ground has its region, used points and
 * candidates. Returns KG_ORIGIN_FALLBACK, having chosen nothing, if no point was found. */
kg_origin kg_choose_point(kg_arena *arena, const kg_outlook *outlook, kg_ground ground, size_t turn,
                          double *point);

#endif
