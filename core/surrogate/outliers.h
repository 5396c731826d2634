/* Finding results that were mislabelled: a slipped decimal point, or a value from another run.
 *
 * Such a result is a lone spike. The model that has seen it only raises suspicion, as it has bent
 * to fit it. A model refitted without the suspects decides. */
#ifndef KG_CORE_SURROGATE_OUTLIERS_H
#define KG_CORE_SURROGATE_OUTLIERS_H

#include "core/surrogate/mixture.h"

typedef struct {
    size_t count;
    const kg_row *rows;
} kg_outliers;

/* Returns gp, which was conditioned on the choice, unless it has outliers or ignores a genuine
 * result. Then it returns a revised process that has room for spare rows, and replaces *choice with
 * that one's. */
kg_gp *kg_without_outliers(kg_arena *arena, kg_gp *gp, size_t spare, kg_choice *choice,
                           kg_outliers *outliers);

/* Whether each is just what some expert expects. Then they were the far side of a border. */
bool kg_experts_explain(kg_arena *arena, const kg_mixture *mixture, kg_outliers outliers);

#endif
