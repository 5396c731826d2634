/* A trial may fail because of where it is, or because a node died. The classifier takes every
 * failure for a wall, and a search that never steps past one cannot learn otherwise. */
#ifndef KG_CORE_SEARCH_ACCIDENTS_H
#define KG_CORE_SEARCH_ACCIDENTS_H

#include "core/search/plan.h"

/* As kg_plan_maximize, but blind to failures if that leads to an expected gain in a place that too
 * few of them speak against. */
double kg_maximize_past_accidents(kg_plan *plan, double *point);

#endif
