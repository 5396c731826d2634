/* Whether a point may be asked again. */
#ifndef KG_CORE_SEARCH_REPLICATES_H
#define KG_CORE_SEARCH_REPLICATES_H

#include "core/space/region.h"
#include "core/surrogate/evidence.h"

/* NULL unless the results show noise: replicates that disagree, told errors or a fixed noise.
 * (A fitted noise is no proof, as a rough function looks the same.) With noise, returns the
 * points that are still not worth repeating: those that failed. */
const kg_point_set *kg_unrepeatable_points(kg_arena *arena, const kg_evidence *evidence);

#endif
