#include "core/model/best.h"

#include "core/search/hypervolume.h"
#include "core/surrogate/standing.h"

#include <math.h>

typedef struct {
    kg_arena *arena;
    const kg_problem *problem;
    const kg_history *history;
    kg_ranking *ranking;
} call;

/* The trials' objectives, row by row and signed so that less is better. */
static double *objectives_of(const call *self, size_t count, const size_t *trials)
{
    const kg_problem *problem = self->problem;
    double *values = kg_doubles(self->arena, count * kg_objective_count(problem)), *next = values;
    for (size_t i = 0; i < count; i++)
        for (size_t o = 0; o < problem->output_count; o++)
            if (kg_is_objective(&problem->outputs[o]))
                *next++ =
                    kg_sign_of(&problem->outputs[o]) * self->history->trials[trials[i]].results[o];
    return values;
}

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
        .pareto = KG_NEW(self->arena, size_t, feasible),
    };
    if (objectives == 1) {
        trace_progress(self, &standing);
        ranking->pareto = standing.trials;
        ranking->pareto_count = feasible > 0;
    } else if (objectives) {
        ranking->pareto_count =
            kg_nondominated(self->arena, objectives, feasible,
                            objectives_of(self, feasible, standing.trials), ranking->pareto);
        for (size_t i = 0; i < ranking->pareto_count; i++)
            ranking->pareto[i] = standing.trials[ranking->pareto[i]];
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
    const size_t per_trial = problem->space.count + problem->output_count + 10;
    return (history->count + 1024) * per_trial * sizeof(double);
}
