/* The surrogates behind one ask: how much data they see, and how much fitting it is worth. */
#ifndef KG_CORE_SEARCH_MODELS_H
#define KG_CORE_SEARCH_MODELS_H

#include "core/math/parallel.h"
#include "core/surrogate/standing.h"
#include "core/surrogate/surrogate.h"

/* As many of the best trials as a model can take. */
enum { KG_MOST_FAVOURITES = 400 };

/* What an ask remembers of one output's model. Zeroed, it starts cold. */
typedef struct {
    kg_choice choice;
    size_t fitted_at;    /* how many results the study had at the last fit */
    double fitted_range; /* and half of what they spanned */
    bool has_outliers;
    bool target_only; /* the other fidelities have proved misleading */
} kg_memory;

/* The most rows that a model of this problem conditions on, and the most that it adds for
 * pending trials. */
size_t kg_most_search_rows(const kg_problem *problem);

/* A bound on the memory that kg_fit_models needs for a batch of this size. */
size_t kg_search_model_doubles(const kg_problem *problem, const kg_history *history, size_t batch);

/* Returns a surrogate for each output and one for success, with NULL where the results say
 * nothing yet. memories, numbered alike, warm the fits and are updated. When there are too many
 * trials, the standing's are preferred, and the neighbours of the best. */
kg_surrogate **kg_fit_models(const kg_resources *resources, const kg_evidence *evidence,
                             const kg_standing *standing, size_t spare, kg_memory *memories);

#endif
