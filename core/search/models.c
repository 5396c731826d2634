#include "core/search/models.h"

#include "core/math/knob.h"
#include "core/math/vector.h"

enum { MOST_ROWS = 600, MOST_FITTED_ROWS = 200 };
/* Of all the outputs' factors together. */
static const double MOST_ENTRIES = 8e6;

typedef struct {
    const kg_evidence *evidence;
    kg_selection selection;
    size_t spare;
    kg_choice *choices;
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

/* One more result says much while there are ten, and little once there are hundreds. */
static kg_effort effort_for(size_t rows, size_t news, bool warm)
{
    if (!warm)
        return (kg_effort){(size_t)KNOB(cold_evals, 30), (size_t)KNOB(cold_challenges, 12)};
    if ((double)news < 1 + floor((double)rows / KNOB(refit_rows, 20)))
        return (kg_effort){0};
    return (kg_effort){(size_t)KNOB(evals, 20), (size_t)KNOB(challenges, 3)};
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

    kg_choice *choice = &self->choices[output];
    kg_dataset sample = *data;
    sample.row_count = kg_fewer(data->row_count, self->selection.ordered_from);
    const size_t results = evidence->completed_count + evidence->failed_count;
    const bool warm = kg_choice_adapt(arena, data, choice) && results >= choice->fitted_at &&
                      results < 2 * choice->fitted_at;
    const kg_effort effort = effort_for(data->row_count, results - choice->fitted_at, warm);
    if (effort.evaluations) {
        choice->fitted_at = results;
        if (kg_choose(arena, &sample, effort, choice) == -INFINITY)
            return;
    }
    kg_surrogate *surrogate = kg_surrogate_create(
        arena, data, choice, kg_fewer(self->spare * members, self->selection.most_rows));
    for (size_t member = 0; surrogate && member < members; member++)
        self->surrogates[outputs[member]] = kg_surrogate_member(arena, surrogate, member);
}

kg_surrogate **kg_fit_models(const kg_resources *resources, const kg_evidence *evidence,
                             const double *focus, size_t spare, kg_choice *choices)
{
    const kg_problem *problem = evidence->problem;
    const size_t most_rows = kg_most_search_rows(problem);
    fitting self = {
        .evidence = evidence,
        .selection = {most_rows, (size_t)KNOB(fit_rows, 200), focus, 0.5},
        .spare = spare,
        .choices = choices,
        .surrogates = KG_NEW(resources->arena, kg_surrogate *, problem->output_count + 1),
    };
    kg_parallel(resources, problem->output_count + (evidence->failed_count > 0), fit_output, &self);
    return self.surrogates;
}
