/* Parts of a dataset, and fits to them. A derivative row goes with the value row before it. */
#ifndef KG_CORE_SURROGATE_SUBSET_H
#define KG_CORE_SURROGATE_SUBSET_H

#include "core/gp/gp.h"
#include "core/surrogate/choice.h"

/* Forms are compared on at most this many rows. A larger dataset should start with a fair sample.
 */
enum { KG_SAMPLE_ROWS = 200 };

/* The rows with a label, in order and under the same members. labels is by row. */
kg_dataset *kg_subset(kg_arena *arena, const kg_dataset *data, const size_t *labels, size_t label);
kg_dataset kg_prefix(const kg_dataset *data, size_t most_rows);

/* The indices of the value rows. */
typedef struct {
    size_t count;
    size_t *rows;
} kg_values;

kg_values kg_values_of(kg_arena *arena, const kg_dataset *data);

/* The same settings, but for a transform that was left open. */
const kg_model_settings *kg_without_warp(kg_arena *arena, const kg_model_settings *settings);

/* A copy that can be changed. */
kg_choice kg_choice_clone(kg_arena *arena, const kg_choice *choice);

/* Conditions a new process on a dataset. NULL if that is not possible. */
kg_gp *kg_gp_of(kg_arena *arena, const kg_dataset *data, const kg_choice *choice, size_t spare);

/* Improves a choice on the start of a dataset, and then does the same. */
kg_gp *kg_gp_refit(kg_arena *arena, const kg_dataset *data, kg_effort effort, kg_choice *choice,
                   size_t spare);

#endif
