/* The models of all of a study's outputs, fitted for people to question.
 *
 * A model depends on the problem and the results alone, never on the search's state. It borrows
 * both, lives in the arena, and is never changed, so any number of threads may query it at once,
 * each with an arena of its own. */
#ifndef KG_CORE_MODEL_MODEL_H
#define KG_CORE_MODEL_MODEL_H

#include "core/math/parallel.h"
#include "core/problem.h"

typedef struct kg_model kg_model;

/* KG_NO_DATA if no output has a result, and KG_INVALID, saying why, for settings that the results
 * cannot support. Otherwise an output without results is left without a model. */
kg_status kg_model_fit(const kg_resources *resources, const kg_problem *problem,
                       const kg_history *history, const kg_model **model, kg_error *error);

/* A bound on the arena memory that kg_model_fit needs, quick to compute. */
size_t kg_model_bytes(const kg_problem *problem, const kg_history *history);

/* A bound on the memory for any query, but for the results of a prediction. */
size_t kg_model_query_bytes(const kg_model *model);

#endif
