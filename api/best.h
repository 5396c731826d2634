/* The best of a study. */
#ifndef KG_API_BEST_H
#define KG_API_BEST_H

#include "api/predict.h"
#include "api/trial.h"
#include "core/model/best.h"

typedef struct {
    kg_history history; /* the trials with an outcome */
    const int64_t *ids;
    kg_ranking ranking;
    kg_trial_list pareto; /* under a single objective, the best */
    kg_trial_row *closest;
    kg_recommendation recommendation;
} kg_best;

extern const kg_type kg_best_query, kg_best_type;

void kg_best_encode(kg_text *out, const kg_spec *spec, const kg_best *best, bool with_starts);

#endif
