#include "core/model/fitted.h"

#include "core/math/vector.h"
#include "core/model/patches.h"
#include "core/model/tuning.h"
#include "core/search/contenders.h"
#include "core/space/tighten.h"

enum { MOST_EXACT_ROWS = 2500, MOST_OVERVIEW_ROWS = 1000 };
enum { MOST_LEADERS = 64 };
/* With fewer results, a fitted warp would be a guess that narrows the bands. */
enum { FEWEST_WARPED_ROWS = 6 };
/* Of all the outputs' factors together. */
static const double MOST_ENTRIES = 3.2e7;

typedef struct {
    const kg_resources *resources;
    const kg_problem *problem;
    const kg_history *history;
    kg_model *model;
    kg_error *error;
} fitting;

static size_t most_exact_rows(const kg_problem *problem)
{
    return kg_fewer(MOST_EXACT_ROWS, (size_t)sqrt(MOST_ENTRIES / (double)problem->output_count));
}

static kg_surrogate *fit_exactly(kg_arena *arena, const kg_dataset *all, kg_choice *choice)
{
    const kg_model_settings *settings = all->settings;
    const kg_dataset *data = settings->experts > 1 ? all : kg_without_repeats(arena, all);
    kg_gp *whole = kg_tune(arena, data, choice);
    if (!whole)
        return NULL;
    kg_outliers outliers;
    kg_gp *gp = kg_without_outliers(arena, whole, 0, choice, &outliers);
    if (gp->data != data)
        gp = kg_tune(arena, gp->data, choice);
    if (!gp)
        return NULL;
    const kg_mixture mixture = settings->experts || kg_fixes_hyperparameter(settings)
                                   ? kg_mixture_fit(arena, gp, settings->experts, 0)
                                   : kg_mixture_choose(arena, gp);
    if (kg_experts_explain(arena, &mixture, outliers))
        return kg_surrogate_of(arena, kg_mixture_fit(arena, whole, mixture.count, 0),
                               (kg_outliers){0});
    return kg_surrogate_of(arena, mixture, outliers);
}

static kg_surrogate *fit_overview(kg_arena *arena, const kg_dataset *data, size_t most_rows,
                                  kg_choice *choice)
{
    const kg_dataset prefix = kg_prefix(data, kg_fewer(most_rows, MOST_OVERVIEW_ROWS));
    kg_dataset *sample = KG_NEW(arena, kg_dataset, 1);
    *sample = *kg_without_repeats(arena, &prefix);
    return kg_tune(arena, sample, choice) ? kg_surrogate_create(arena, sample, choice, 0, true)
                                          : NULL;
}

static void fit_output(kg_arena *arena, void *context, size_t output)
{
    const kg_model *model = context;
    const kg_problem *problem = model->evidence.problem;
    size_t *outputs = KG_NEW(arena, size_t, problem->output_count + 1);
    const size_t members = kg_coupled_outputs(problem, output, outputs);
    if (outputs[0] != output)
        return;
    kg_fitted fitted = {0};
    for (size_t member = 0; !fitted.data && member < members; member++)
        fitted = model->outputs[outputs[member]];
    if (!fitted.data)
        return;
    kg_surrogate *shared =
        fitted.local ? fit_overview(arena, fitted.data, most_exact_rows(problem), &fitted.choice)
                     : fit_exactly(arena, fitted.data, &fitted.choice);
    if (!shared)
        return;
    shared->mixture.held_out = kg_mixture_held_out(arena, &shared->mixture);
    shared->band_factor = kg_band_factor(&shared->mixture, &fitted.choice);
    for (size_t member = 0; member < members; member++) {
        kg_fitted *own = &model->outputs[outputs[member]];
        own->choice = fitted.choice;
        own->surrogate = own->data ? kg_surrogate_member(arena, shared, member) : NULL;
    }
}

static size_t count_results(const kg_dataset *data, size_t member)
{
    size_t count = 0;
    for (size_t r = 0; r < data->row_count; r++)
        count += data->rows[r].direction == KG_VALUE && data->rows[r].member == member;
    return count;
}

static kg_status check_experts(const fitting *self, size_t output, size_t results, bool local)
{
    const kg_output *described = kg_output_of(self->problem, output);
    const size_t experts = described->model.experts;
    if (output == self->problem->output_count)
        return KG_OK;
    if (experts && local)
        return kg_fail(self->error, KG_INVALID,
                       "a set count of experts models at most %zu results and derivatives, and "
                       "\"%.80s\" has more; leave \"experts\" at \"auto\" for local models",
                       most_exact_rows(self->problem), described->name);
    if (experts > 1 && results && results < experts * KG_FEWEST_PER_EXPERT)
        return kg_fail(self->error, KG_INVALID,
                       "%zu experts need %zu results, and \"%.80s\" has %zu; tell more, or use "
                       "fewer experts",
                       experts, experts * KG_FEWEST_PER_EXPERT, described->name, results);
    return KG_OK;
}

/* Gives the output, and those that are coupled with it, their dataset. */
static kg_status gather(const fitting *self, size_t output, const double *focus)
{
    kg_arena *arena = self->resources->arena;
    size_t *outputs = KG_NEW(arena, size_t, self->problem->output_count + 1);
    const size_t members = kg_coupled_outputs(self->problem, output, outputs);
    if (outputs[0] != output)
        return KG_OK;
    const size_t most_exact = most_exact_rows(self->problem);
    /* Close neighbours in a large study's sample are what tells noise from detail. */
    const bool large = self->model->evidence.completed_count > most_exact;
    const kg_selection selection = {SIZE_MAX, KG_SAMPLE_ROWS, large ? focus : NULL,
                                    .focus_share = large * 0.3};
    kg_dataset *data = KG_NEW(arena, kg_dataset, 1);
    *data = kg_dataset_select(arena, &self->model->evidence, output, &selection);
    if (data->row_count < FEWEST_WARPED_ROWS || !kg_dataset_varies(data))
        data->settings = kg_without_warp(arena, data->settings);

    const bool local = data->row_count > most_exact;
    size_t total = 0;
    for (size_t member = 0; member < members; member++) {
        const size_t results = count_results(data, member);
        self->model->outputs[outputs[member]] = (kg_fitted){results ? data : NULL, .local = local};
        total += results;
    }
    return check_experts(self, output, total, local);
}

static kg_status check(const fitting *self)
{
    kg_status status = kg_problem_check(self->problem, self->error);
    for (size_t t = 0; status == KG_OK && t < self->history->count; t++)
        status = kg_trial_check(self->problem, &self->history->trials[t], self->error);
    return status;
}

static kg_status verify(const fitting *self)
{
    bool any = false;
    for (size_t o = 0; o < self->problem->output_count; o++) {
        const kg_fitted *fitted = &self->model->outputs[o];
        any |= fitted->data != NULL;
        if (fitted->data && !fitted->surrogate)
            return kg_fail(self->error, KG_NUMERIC,
                           "no model of \"%.80s\" could be fitted under its settings",
                           self->problem->outputs[o].name);
    }
    return any ? KG_OK
               : kg_fail(self->error, KG_NO_DATA,
                         "there is no result to model yet; tell one first");
}

/* A model answers for all that was told, even from before a linear constraint ruled it out. So its
 * box shrinks to fit the constraints only as far as the trials allow. */
static const kg_problem *fit_box(kg_arena *arena, const kg_problem *problem,
                                 const kg_history *history)
{
    if (!problem->space.linear_count)
        return problem;
    const kg_space tightened = kg_space_tightened(arena, &problem->space);
    kg_variable *variables = KG_NEW(arena, kg_variable, tightened.count);
    for (size_t v = 0; v < tightened.count; v++) {
        const kg_variable *declared = &problem->space.variables[v];
        variables[v] = tightened.variables[v];
        for (size_t t = 0; t < history->count; t++) {
            const double told = history->trials[t].point[v];
            if (told < variables[v].min)
                variables[v].min = fmax(told, declared->min);
            if (told > variables[v].max)
                variables[v].max = fmin(told, declared->max);
        }
    }
    kg_problem *fitted = KG_NEW(arena, kg_problem, 1);
    *fitted = *problem;
    fitted->space.variables = variables;
    return fitted;
}

static kg_status fit(void *context)
{
    fitting *self = context;
    kg_arena *arena = self->resources->arena;
    const kg_problem *problem = self->problem;
    kg_status status = check(self);
    if (status != KG_OK)
        return status;
    kg_model *model = self->model = KG_NEW(arena, kg_model, 1);
    model->evidence =
        kg_evidence_create(arena, fit_box(arena, problem, self->history), self->history);
    model->standing = kg_contenders_of(arena, &model->evidence, MOST_LEADERS);
    model->outputs = KG_NEW(arena, kg_fitted, problem->output_count + 1);
    const double *focus =
        model->standing.count ? kg_unit_of(&model->evidence, model->standing.trials[0]) : NULL;
    const size_t outputs = problem->output_count + (model->evidence.failed_count > 0);
    for (size_t o = 0; status == KG_OK && o < outputs; o++)
        status = gather(self, o, focus);
    if (status != KG_OK)
        return status;
    kg_parallel(self->resources, outputs, fit_output, model);
    return verify(self);
}

kg_status kg_model_fit(const kg_resources *resources, const kg_problem *problem,
                       const kg_history *history, const kg_model **model, kg_error *error)
{
    fitting self = {resources, problem, history, NULL, error};
    const kg_status status = kg_arena_try(resources->arena, fit, &self, error);
    *model = status == KG_OK ? self.model : NULL;
    return status;
}

/* A process, and as much again for each of its inverse, a refit without outliers, and experts. */
enum { PROCESSES_PER_FIT = 5 };
static const size_t SMALL_THINGS = (size_t)8 << 20;

size_t kg_model_bytes(const kg_problem *problem, const kg_history *history)
{
    size_t rows = 0;
    for (size_t t = 0; t < history->count; t++)
        rows += history->trials[t].gradients ? 1 + problem->space.count : 1;
    size_t doubles = history->count * (problem->space.count + 8), bytes = SMALL_THINGS;
    for (size_t o = 0; o <= problem->output_count; o++) {
        size_t outputs[KG_MOST_TASKS];
        const size_t members = kg_coupled_outputs(problem, o, outputs);
        if (outputs[0] != o)
            continue;
        const size_t own = o < problem->output_count ? members * rows : history->count;
        const size_t held = kg_fewer(own, most_exact_rows(problem));
        doubles += (o < problem->output_count ? PROCESSES_PER_FIT : 2) *
                   kg_gp_doubles(&problem->space, members, held);
        bytes += own * sizeof(kg_row);
    }
    return bytes + doubles * sizeof(double);
}

size_t kg_model_query_bytes(const kg_model *model)
{
    const kg_problem *problem = model->evidence.problem;
    size_t largest = 0, views = 0;
    for (size_t o = 0; o <= problem->output_count; o++) {
        const kg_fitted *fitted = &model->outputs[o];
        if (!fitted->surrogate)
            continue;
        const kg_mixture *mixture = &fitted->surrogate->mixture;
        const size_t members = mixture->data->member_count, rows = mixture->data->row_count;
        const size_t patches = fitted->local ? kg_patches_doubles(fitted->data) : 0;
        largest = kg_more(largest, patches + 4 * kg_gp_doubles(&problem->space, members, rows));
        views += mixture->count * (kg_gp_doubles(&problem->space, members, 0) + 100 * rows);
    }
    const size_t lists = model->evidence.count * (problem->output_count + 4);
    return SMALL_THINGS + (largest + views + lists) * sizeof(double);
}

double kg_inverse_scale(const kg_gp *gp, size_t variable)
{
    return exp(gp->theta[gp->layout.common_scale] + gp->theta[gp->layout.scales + variable]);
}
