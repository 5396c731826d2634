/* What to try next. A pure function: the same arguments give the same points, whatever threads
 * the executor has. */
#ifndef KG_CORE_SEARCH_PROPOSE_H
#define KG_CORE_SEARCH_PROPOSE_H

#include "core/math/parallel.h"
#include "core/problem.h"

/* What one call hands to the next, so that its fits start warm. Keep the bytes as they are.
 * State that is empty or damaged is learned again. Drop it when the problem changes. */
typedef struct {
    const void *bytes;
    size_t size;
} kg_state;

typedef struct {
    size_t count;
    const double *fixed; /* a natural point with NaN where a variable is free; or NULL */
    const bool *shared;  /* by variable: takes one value across the batch; or NULL */
    size_t candidate_count;
    const double *candidates; /* natural points to choose from, row by row; or NULL */
    size_t budget;            /* of trials in all, the abandoned aside; 0 for none */
    kg_state state;
} kg_request;

typedef enum {
    KG_ORIGIN_INITIAL,
    KG_ORIGIN_GLOBAL,
    KG_ORIGIN_LOCAL,
    KG_ORIGIN_FALLBACK, /* no model could be fitted */
} kg_origin;

typedef struct {
    const double *point;
    kg_origin origin;
    const kg_estimate *predicted; /* by output, NaN for one without a model; or NULL */
} kg_suggestion;

typedef struct {
    size_t count; /* at least 1, and fewer than requested only if the space ran out */
    const kg_suggestion *suggestions;
    kg_state state;
} kg_proposal;

/* KG_EXHAUSTED if every admissible point or candidate is taken; KG_INVALID if the request
 * admits none. The proposal lives in the arena. */
kg_status kg_propose(const kg_resources *resources, const kg_problem *problem,
                     const kg_history *history, const kg_request *request, kg_proposal *proposal,
                     kg_error *error);

/* A bound on the arena memory that kg_propose needs, quick to compute. */
size_t kg_propose_bytes(const kg_problem *problem, const kg_history *history,
                        const kg_request *request);

#endif
