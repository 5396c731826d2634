/* Many simulators report a constraint as its violation, which is exactly the limit wherever the
 * constraint holds. A smooth model of that would put every feasible point on the brink. So such a
 * result only says which side of the limit it is on, and the model continues the violations. */
#ifndef KG_CORE_SEARCH_CLIPPING_H
#define KG_CORE_SEARCH_CLIPPING_H

#include "core/surrogate/surrogate.h"

typedef struct {
    const kg_dataset *measured;
    const kg_dataset *clipped; /* has no rows unless the output looks clipped */
} kg_clipping;

kg_clipping kg_find_clipping(kg_arena *arena, const kg_dataset *data);

/* Tells a surrogate of the measured rows, in its spare rows, where else the constraint holds. */
void kg_learn_clipped(kg_surrogate *surrogate, const kg_dataset *clipped);

#endif
