/* Choosing a form and its hyperparameters, wherever the settings leave them open.
 *
 * The choice so far is refitted, then challenged by forms that differ from it in one respect.
 * The one with the most evidence stays. Challenges take turns from one call to the next, so a
 * search that can afford only a few in each ask still gets to them all. */
#ifndef KG_CORE_SURROGATE_CHOICE_H
#define KG_CORE_SURROGATE_CHOICE_H

#include "core/gp/dataset.h"

/* A zeroed choice starts cold, as does one that does not suit the dataset. */
typedef struct {
    kg_form form;
    size_t turn; /* the next challenge */

    double low, high; /* of the first member then, since its warp's gap is relative to them */
    size_t parameter_count;
    double *theta; /* as kg_gp_fit leaves it */
} kg_choice;

typedef struct {
    size_t evaluations; /* of the likelihood, for each fit */
    size_t challenges;
} kg_effort;

/* Whether a choice can be applied to a dataset as it is. Moves its warp to the dataset's range. */
bool kg_choice_adapt(kg_arena *arena, const kg_dataset *data, kg_choice *choice);

/* Returns the evidence for the new choice, or minus infinity if nothing could be fitted. */
double kg_choose(kg_arena *arena, const kg_dataset *data, kg_effort effort, kg_choice *choice);

#endif
