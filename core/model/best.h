/* The best of a study: by what was measured, and by what the models believe. */
#ifndef KG_CORE_MODEL_BEST_H
#define KG_CORE_MODEL_BEST_H

#include "core/model/predict.h"

#define KG_NO_TRIAL SIZE_MAX

/* Trials are indices into the history. Only feasible ones count, as in kg_point_counts. */
typedef struct {
    size_t best;                  /* under a single objective, or KG_NO_TRIAL */
    size_t closest;               /* to meeting the constraints, while none does; or KG_NO_TRIAL */
    size_t pareto_count, *pareto; /* in order of the first objective */
    size_t progress_count, *progress; /* those that were the best so far, oldest first */
} kg_ranking;

kg_status kg_rank_trials(kg_arena *arena, const kg_problem *problem, const kg_history *history,
                         kg_ranking *ranking, kg_error *error);
/* A bound on the memory for that. */
size_t kg_ranking_bytes(const kg_problem *problem, const kg_history *history);

/* Points that are expected to be good and feasible: the best first, and then others well apart. */
typedef struct {
    size_t count;
    const double *points; /* in natural form, row by row */
    kg_predictions predictions;
} kg_recommendation;

/* Finds up to count points, or none unless the study has a single objective, with a model. */
kg_status kg_model_recommend(kg_arena *arena, const kg_model *model, size_t count,
                             kg_recommendation *recommendation, kg_error *error);

#endif
