/* Choosing one output's process with more care than an ask can afford. */
#ifndef KG_CORE_MODEL_TUNING_H
#define KG_CORE_MODEL_TUNING_H

#include "core/surrogate/mixture.h"

/* The dataset less any results that only repeat an earlier one, place and value. A crowd of them
 * would pass for evidence that the function hardly varies. */
const kg_dataset *kg_without_repeats(kg_arena *arena, const kg_dataset *data);

/* Improves a choice, and conditions a process on the dataset. NULL if nothing could be fitted. */
kg_gp *kg_tune(kg_arena *arena, const kg_dataset *data, kg_choice *choice);

/* What the deviations of a tuned mixture are to be multiplied by. Its held_out is set. */
double kg_band_factor(const kg_mixture *mixture, const kg_choice *choice);

#endif
