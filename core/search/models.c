#include "core/search/models.h"

#include "core/math/vector.h"
#include "core/search/clipping.h"
#include "core/search/levels.h"
#include "core/search/verdicts.h"

enum { MOST_ROWS = 600, ROWS_PER_SKIPPED_FIT = 20 };
static const kg_effort COLD_FIT = {.evaluations = 30, .challenges = 12};
static const kg_effort WARM_FIT = {.evaluations = 20, .challenges = 3};
/* The log of a factor on the range of the results that calls for a fit at once. */
static const double NEW_RANGE = 0.3;
/* Of all the outputs' factors together. */
static const double MOST_ENTRIES = 8e6;

typedef struct {
    const kg_evidence *evidence;
    kg_selection selection;
    size_t spare;
    kg_memory *memories;
    kg_surrogate **surrogates;
} fitting;

size_t kg_most_search_rows(const kg_problem *problem)
{
    return kg_fewer(MOST_ROWS, (size_t)sqrt(MOST_ENTRIES / (double)problem->output_count));
}

size_t kg_search_model_doubles(const kg_problem *problem, const kg_history *history, size_t batch)
{
    const size_t most_rows = kg_most_search_rows(problem);
    size_t rows = 0, spare = batch;
    for (const kg_trial *trial = history->trials; trial < history->trials + history->count;
         trial++) {
        if (trial->outcome == KG_COMPLETED)
            rows += trial->gradients ? 1 + problem->space.count : 1;
        else
            spare++;
    }
    size_t doubles = 0;
    for (size_t o = 0; o <= problem->output_count; o++) {
        const size_t members = kg_output_of(problem, o)->model.group ? KG_MOST_TASKS : 1;
        /* The search for outliers holds an inverse, and may refit. */
        const size_t processes = 3 + kg_output_of(problem, o)->model.experts;
        doubles += processes * kg_gp_doubles(&problem->space, members,
                                             kg_fewer(members * (rows + spare), most_rows) +
                                                 kg_fewer(members * spare, most_rows));
    }
    return doubles;
}

static double half_range(const kg_dataset *data)
{
    return data->members[0].high / 2 - data->members[0].low / 2;
}

/* One more result says much while there are ten, and little once there are hundreds, unless it is
 * far out of their range. A correction can change the range too. Cheap results, however many, do
 * not show how the levels relate. */
static kg_effort effort_for(kg_arena *arena, const kg_dataset *data, size_t results,
                            kg_memory *memory)
{
    const double stretch = fabs(log(half_range(data) / memory->fitted_range));
    const bool warm = kg_choice_adapt(arena, data, &memory->choice) &&
                      results >= memory->fitted_at && results < 2 * memory->fitted_at;
    if (!warm)
        return COLD_FIT;
    const bool due = results - memory->fitted_at >
                     kg_fewer(results, kg_rows_at_target(data)) / ROWS_PER_SKIPPED_FIT;
    return due || !(stretch < NEW_RANGE) ? WARM_FIT : (kg_effort){0};
}

/* What the hyperparameters are fitted to. Curvature shows only between trials, so gradients in
 * many variables are thinned to leave room for several. */
static kg_dataset sample_of(kg_arena *arena, const fitting *self, size_t output,
                            const kg_dataset *data)
{
    if (data->row_count <= KG_SAMPLE_ROWS || data->rows[1].direction == KG_VALUE)
        return kg_prefix(data, KG_SAMPLE_ROWS);
    kg_selection thinned = self->selection;
    thinned.most_rows = KG_SAMPLE_ROWS;
    thinned.most_derivatives = KG_SAMPLE_ROWS / 8;
    kg_dataset sample = kg_dataset_select(arena, self->evidence, output, &thinned);
    sample.members = data->members;
    return sample;
}

static kg_surrogate *fit_dataset(kg_arena *arena, const fitting *self, size_t output,
                                 const kg_dataset *data, size_t more_spare)
{
    kg_memory *memory = &self->memories[output];
    const size_t results = self->evidence->completed_count + self->evidence->failed_count;
    const kg_effort effort = effort_for(arena, data, results, memory);
    if (effort.evaluations) {
        const kg_dataset sample = sample_of(arena, self, output, data);
        memory->fitted_at = results;
        memory->fitted_range = half_range(data);
        if (kg_choose(arena, &sample, effort, &memory->choice) == -INFINITY)
            return NULL;
    }
    const size_t spare =
        kg_fewer(self->spare * data->member_count, self->selection.most_rows) + more_spare;
    kg_surrogate *surrogate = kg_surrogate_create(arena, data, &memory->choice, spare,
                                                  effort.evaluations || memory->has_outliers);
    memory->has_outliers = surrogate && surrogate->outliers.count;
    return surrogate;
}

static void fit_output(kg_arena *arena, void *context, size_t output)
{
    const fitting *self = context;
    const kg_evidence *evidence = self->evidence;
    size_t *outputs = KG_NEW(arena, size_t, evidence->problem->output_count + 1);
    const size_t members = kg_coupled_outputs(evidence->problem, output, outputs);
    if (outputs[0] != output)
        return;
    kg_dataset *data = KG_NEW(arena, kg_dataset, 1);
    *data = kg_dataset_select(arena, evidence, output, &self->selection);
    if (!kg_dataset_varies(data))
        return;
    kg_memory *memory = &self->memories[output];
    if (memory->target_only)
        kg_keep_target_level(arena, data);
    const bool verdicts = kg_smooth_verdicts(arena, evidence->problem, data);
    const kg_clipping clipping = kg_find_clipping(arena, data);
    kg_surrogate *surrogate =
        fit_dataset(arena, self, output, clipping.measured, clipping.clipped->row_count);
    if (!surrogate)
        return;
    surrogate->target_only = memory->target_only;
    if (!memory->target_only && kg_is_objective(data->members->output) &&
        kg_levels_mislead(surrogate->mixture.experts[0]))
        *memory = (kg_memory){.target_only = true};
    kg_learn_clipped(surrogate, clipping.clipped);
    if (verdicts || clipping.clipped->row_count)
        surrogate->reading = verdicts ? KG_AS_VERDICTS : KG_AS_CLIPPED;
    for (size_t member = 0; member < members; member++)
        self->surrogates[outputs[member]] = kg_surrogate_member(arena, surrogate, member);
}

kg_surrogate **kg_fit_models(const kg_resources *resources, const kg_evidence *evidence,
                             const kg_standing *standing, size_t spare, kg_memory *memories)
{
    const kg_problem *problem = evidence->problem;
    const size_t most_rows = kg_most_search_rows(problem);
    const bool has_best = kg_objective_count(problem) == 1 && standing->count;
    fitting self = {
        .evidence = evidence,
        .selection =
            {
                .most_rows = most_rows,
                .ordered_from = KG_SAMPLE_ROWS,
                .focus = has_best ? kg_unit_of(evidence, standing->trials[0]) : NULL,
                .focus_share = 0.15,
                .latest_share = 0.1,
                .favourite_count = standing->count,
                .favourites = standing->trials,
                .favourite_share = 0.45,
            },
        .spare = spare,
        .memories = memories,
        .surrogates = KG_NEW(resources->arena, kg_surrogate *, problem->output_count + 1),
    };
    kg_parallel(resources, problem->output_count + (evidence->failed_count > 0), fit_output, &self);
    return self.surrogates;
}
