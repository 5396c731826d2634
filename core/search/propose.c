#include "core/search/propose.h"

#include "core/math/vector.h"
#include "core/search/batch.h"
#include "core/search/contenders.h"
#include "core/search/fidelity.h"
#include "core/search/models.h"
#include "core/search/penalties.h"
#include "core/search/replicates.h"
#include "core/search/state.h"
#include "core/search/strategy.h"
#include "core/space/tighten.h"

enum { MOST_LEADERS = 64 };
/* Of the automatic design. With a fidelity it is cheap, and so it can be larger. */
enum { SMALLEST_DESIGN = 3, LARGEST_DESIGN = 20, CHEAP_DESIGN_FACTOR = 2, GRADIENT_DESIGN = 2 };
/* With fewer, scoring or a climb is over before another thread has woken. */
enum { FEWEST_SHARED_LIMITS = 2 };
/* A pending trial is taken for forgotten once this many later ones have come back, plus two for
 * each that is pending. */
enum { OVERTAKEN_BY = 6 };

typedef struct {
    const kg_resources *resources;
    const kg_problem *problem;
    const kg_history *history;
    const kg_request *request;
    kg_proposal *proposal;
    kg_error *error;
} call;

static size_t design_size(const kg_problem *problem)
{
    if (problem->search.initial_size)
        return problem->search.initial_size;
    const size_t variables = problem->space.count;
    const size_t size = kg_fewer(kg_more(SMALLEST_DESIGN, variables / 2 + 2), LARGEST_DESIGN);
    return kg_space_fidelity(&problem->space) < variables ? CHEAP_DESIGN_FACTOR * size : size;
}

/* A gradient tells as much as a design around its point, which is then not worth running. */
static bool gradients_replace_design(const kg_evidence *evidence)
{
    size_t told = 0;
    for (size_t t = 0; t < kg_fewer(evidence->count, LARGEST_DESIGN); t++) {
        const kg_trial *trial = &evidence->trials[t];
        const size_t count = evidence->problem->output_count * evidence->problem->space.count;
        size_t known = 0;
        for (size_t i = 0; trial->outcome == KG_COMPLETED && trial->gradients && i < count; i++)
            known += isnan(trial->gradients[i]) ? 0 : 1;
        told += known > count / 2 ? 1 : 0;
    }
    return !evidence->problem->search.initial_size && told >= GRADIENT_DESIGN;
}

/* The latest trials that are still expected back. */
static size_t find_pending(const kg_evidence *evidence, size_t most, const double **points)
{
    size_t count = 0, overtaking = 0;
    for (size_t t = evidence->count; t-- && count < most;) {
        const kg_outcome outcome = evidence->outcomes[t];
        overtaking += outcome == KG_COMPLETED || outcome == KG_FAILED;
        if (outcome == KG_PENDING && overtaking < OVERTAKEN_BY + 2 * count)
            points[count++] = kg_unit_of(evidence, t);
    }
    return count;
}

/* From the results alone: what was assumed of pending trials would overstate the certainty. */
static void add_predictions(const kg_batch *batch, kg_surrogate *const *surrogates)
{
    const kg_problem *problem = batch->evidence->problem;
    const size_t outputs = problem->output_count;
    const double *points =
        batch->taken + (batch->taken_count - batch->count) * problem->space.count;
    kg_estimate *estimates = KG_NEW(batch->arena, kg_estimate, batch->count * outputs);
    kg_moments *moments = KG_NEW(batch->arena, kg_moments, batch->count);
    for (size_t o = 0; o < outputs; o++) {
        const bool predicts = surrogates[o] && surrogates[o]->reading == KG_AS_TOLD;
        if (predicts) {
            kg_surrogate_forget(surrogates[o]);
            kg_surrogate_batch(surrogates[o], batch->count, points, moments);
        }
        for (size_t i = 0; i < batch->count; i++)
            estimates[i * outputs + o] = predicts ? kg_surrogate_estimate(surrogates[o], moments[i])
                                                  : (kg_estimate){NAN, NAN, NAN, NAN};
    }
    for (size_t i = 0; i < batch->count; i++)
        batch->suggestions[i].predicted = estimates + i * outputs;
}

static kg_outlook *fit_outlook(const call *self, const kg_batch *batch)
{
    kg_arena *arena = self->resources->arena;
    const kg_problem *problem = self->problem;
    const kg_evidence *evidence = batch->evidence;
    kg_standing standing = kg_contenders_of(arena, evidence, KG_MOST_FAVOURITES);

    const size_t most_pending = kg_most_search_rows(problem);
    const double **pending = KG_NEW(arena, const double *, most_pending);
    const size_t pending_count = find_pending(evidence, most_pending, pending);
    const size_t spare = pending_count + self->request->count;

    kg_memory *memories = kg_state_read(arena, self->request->state, problem->output_count + 1);
    kg_surrogate **surrogates = kg_fit_models(self->resources, evidence, &standing,
                                              spare + kg_believed_failures(evidence), memories);

    if (kg_objective_count(problem) <= 1) {
        standing.count = kg_fewer(standing.count, MOST_LEADERS);
        standing.feasible_count = kg_fewer(standing.feasible_count, MOST_LEADERS);
    }
    kg_outlook *outlook = kg_outlook_create(arena, evidence, &standing, surrogates, spare);
    self->proposal->state = kg_state_write(arena, problem->output_count + 1, memories);
    if (!outlook)
        return NULL;
    if (outlook->merit.limit_count >= FEWEST_SHARED_LIMITS)
        outlook->merit.executor = self->resources->executor;
    if (!problem->search.acquisition)
        kg_outlook_allow_for_noise(outlook);
    kg_outlook_pin_target(arena, outlook);
    if (batch->fidelity < problem->space.count)
        kg_outlook_leave_exploring_to_cheap(outlook);
    for (size_t i = 0; i < pending_count; i++)
        kg_outlook_add_pending(outlook, pending[i]);
    outlook->earlier_count = pending_count;
    for (size_t t = batch->taken_count - batch->count; t < batch->taken_count; t++)
        kg_outlook_add_pending(outlook, batch->taken + t * problem->space.count);
    return outlook;
}

static void search(const call *self, kg_batch *batch, size_t design)
{
    kg_arena *arena = self->resources->arena;
    const size_t wanted = self->request->count;
    kg_outlook *outlook = fit_outlook(self, batch);
    const kg_point_set *unrepeatable = kg_unrepeatable_points(arena, batch->evidence);
    double *point = kg_doubles(arena, self->problem->space.count);
    while (outlook && batch->count < wanted) {
        kg_ground ground = batch->ground;

        ground.used = unrepeatable ? unrepeatable : ground.used;
        const size_t index = batch->count;
        const kg_origin origin =
            kg_choose_point(arena, outlook, ground, self->history->count + index, point);
        if (origin == KG_ORIGIN_FALLBACK) {
            kg_batch_fill(batch, design, 1, KG_ORIGIN_GLOBAL);
        } else {
            kg_choose_fidelity(batch, outlook, point);
            (void)kg_batch_add(batch, point, origin);
        }
        if (batch->count == index)
            break;
        if (batch->count < wanted)
            kg_outlook_add_pending(outlook, batch->taken + (batch->taken_count - 1) *
                                                               self->problem->space.count);
    }
    if (outlook)
        add_predictions(batch, outlook->surrogates);
    else
        kg_batch_fill(batch, design, wanted - batch->count, KG_ORIGIN_FALLBACK);
}

static kg_status propose(void *context)
{
    call *self = context;
    kg_arena *arena = self->resources->arena;
    kg_problem *tightened = KG_NEW(arena, kg_problem, 1);
    *tightened = *self->problem;
    tightened->space = kg_space_tightened(arena, &self->problem->space);
    self->problem = tightened;
    kg_evidence evidence = kg_evidence_create(arena, self->problem, self->history);
    kg_fail_penalties(arena, &evidence);
    kg_batch batch;
    const kg_status status = kg_batch_start(&batch, arena, &evidence, self->request, self->error);
    if (status != KG_OK)
        return status;
    self->proposal->state = self->request->state;

    /* A model of the first few results would only mislead a whole batch. */
    const size_t design =
        gradients_replace_design(&evidence) ? GRADIENT_DESIGN : design_size(self->problem);
    const size_t wanted = self->request->count;
    const size_t enough = kg_more(2, kg_fewer(design, self->problem->space.count + 1) / 2 + 1);
    const size_t planned = design - kg_fewer(design, batch.taken_count);
    const bool early = evidence.completed_count < enough;
    kg_batch_fill(&batch, design, early ? wanted : kg_fewer(planned, wanted), KG_ORIGIN_INITIAL);
    if (batch.count < wanted)
        search(self, &batch, design);
    if (!batch.count)
        return kg_fail(self->error, KG_EXHAUSTED, "every point that could be asked has been");
    self->proposal->count = batch.count;
    self->proposal->suggestions = batch.suggestions;
    return KG_OK;
}

kg_status kg_propose(const kg_resources *resources, const kg_problem *problem,
                     const kg_history *history, const kg_request *request, kg_proposal *proposal,
                     kg_error *error)
{
    call self = {resources, problem, history, request, proposal, error};
    return kg_arena_try(resources->arena, propose, &self, error);
}

size_t kg_propose_bytes(const kg_problem *problem, const kg_history *history,
                        const kg_request *request)
{
    const size_t dimension = problem->space.count, outputs = problem->output_count + 1;
    const size_t points = history->count + request->count + request->candidate_count + 1024;
    const size_t per_point = 3 * dimension + 4 * outputs + 24;
    const size_t numbers = points * per_point + request->count * 4 * outputs +
                           kg_search_model_doubles(problem, history, request->count);
    return numbers * sizeof(double) +
           kg_design_bytes(&problem->space, kg_more(design_size(problem), request->count)) +
           ((size_t)4 << 20);
}
