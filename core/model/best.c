#include "core/model/best.h"

#include "core/search/contenders.h"

#include <math.h>

typedef struct {
    kg_arena *arena;
    const kg_problem *problem;
    const kg_history *history;
    kg_ranking *ranking;
} call;

/* Going from the best to the worst, a trial once led if it is older than all before it. */
static void trace_progress(const call *self, const kg_standing *standing)
{
    size_t *end = KG_NEW(self->arena, size_t, standing->feasible_count) + standing->feasible_count;
    size_t *first = end, oldest = SIZE_MAX;
    for (size_t i = 0; i < standing->feasible_count; i++)
        if (standing->trials[i] < oldest)
            oldest = *--first = standing->trials[i];
    self->ranking->progress = first;
    self->ranking->progress_count = (size_t)(end - first);
}

static kg_status rank(void *context)
{
    const call *self = context;
    kg_ranking *ranking = self->ranking;
    const size_t objectives = kg_objective_count(self->problem);
    const kg_evidence evidence = kg_evidence_create(self->arena, self->problem, self->history);
    const kg_standing standing = kg_standing_of(self->arena, &evidence, evidence.count);
    const size_t feasible = standing.feasible_count;
    *ranking = (kg_ranking){
        .best = feasible && objectives == 1 ? standing.trials[0] : KG_NO_TRIAL,
        .closest = !feasible && standing.count ? standing.trials[0] : KG_NO_TRIAL,
        .pareto = standing.trials,
    };
    if (objectives == 1) {
        trace_progress(self, &standing);
        ranking->pareto_count = feasible > 0;
    } else if (objectives) {
        ranking->pareto_count = kg_keep_front(self->arena, &evidence, feasible, standing.trials);
    }
    return KG_OK;
}

kg_status kg_rank_trials(kg_arena *arena, const kg_problem *problem, const kg_history *history,
                         kg_ranking *ranking, kg_error *error)
{
    call self = {arena, problem, history, ranking};
    return kg_arena_try(arena, rank, &self, error);
}

size_t kg_ranking_bytes(const kg_problem *problem, const kg_history *history)
{
    const size_t per_trial = problem->space.count + 2 * problem->output_count + 12;
    return (history->count + 1024) * per_trial * sizeof(double);
}
