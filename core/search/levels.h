/* How far cheap results can be trusted. Those that have little to do with the exact ones are worse
 * than none: they bend the hyperparameters that the levels share. */
#ifndef KG_CORE_SEARCH_LEVELS_H
#define KG_CORE_SEARCH_LEVELS_H

#include "core/gp/gp.h"

/* All of them, if there is no fidelity. */
size_t kg_rows_at_target(const kg_dataset *data);

/* Whether enough results at the target fidelity show that no other level follows them. */
bool kg_levels_mislead(const kg_gp *gp);

/* Whether there are cheap results, and nothing shows them to be a poor guide to the target. */
bool kg_levels_agree(const kg_gp *gp);

/* Drops the rows of the other levels, unless that would leave nothing that varies. */
void kg_keep_target_level(kg_arena *arena, kg_dataset *data);

#endif
