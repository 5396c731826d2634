/* Looking beyond the best basin once it is spent.
 *
 * Expected improvement will not follow a second valley down: none of its points promises to beat
 * the bottom of the first. So each other valley is searched against its own best result. */
#ifndef KG_CORE_SEARCH_BASINS_H
#define KG_CORE_SEARCH_BASINS_H

#include "core/search/plan.h"

/* For a plan of expected improvement with a feasible leader. False if no other basin is known,
 * or none has a hope of catching up. */
bool kg_descend_elsewhere(const kg_plan *plan, double *point);

#endif
