/* Which merit to maximize next, and over what ground. */
#ifndef KG_CORE_SEARCH_STRATEGY_H
#define KG_CORE_SEARCH_STRATEGY_H

#include "core/search/maximize.h"
#include "core/search/outlook.h"
#include "core/search/propose.h"

/* Chooses the unit point of the study's turn-th trial. The ground has its region, used points and
 * candidates. Returns KG_ORIGIN_FALLBACK, having chosen nothing, if no point was found. */
kg_origin kg_choose_point(kg_arena *arena, const kg_outlook *outlook, kg_ground ground, size_t turn,
                          double *point);

/* The merit of a named criterion, as its textbook has it, under the study's constraint rule. */
kg_merit kg_plain_merit(kg_arena *arena, const kg_outlook *outlook, kg_ground ground,
                        kg_acquisition_kind acquisition);

#endif
