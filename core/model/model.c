#include "core/model/fitted.h"

#include "core/math/vector.h"
#include "core/model/patches.h"

enum { MOST_EXACT_ROWS = 2500, MOST_POLISHED_ROWS = 1000, MOST_OVERVIEW_ROWS = 1000 };
enum { MOST_LEADERS = 64, MOST_FRONT_CANDIDATES = 1000 };
/* With fewer results, a fitted warp would be a guess that narrows the bands. */
enum { FEWEST_WARPED_ROWS = 6 };
/* Of all the outputs' factors together. */
static const double MOST_ENTRIES = 3.2e7;
/* In evaluations of the likelihood. */
static const double SHORT_CLIMB = 16;
static const double LONG_CLIMB = 40;
static const double MOST_CHALLENGES = 24;
/* See band_factor. */
static const double IRREGULARITY = 0.3;
/* Rough counts of operations, which bound the effort on many rows or variables. */
static const double CHOICE_WORK = 2e10, POLISH_WORK = 2e10;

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

static double evaluation_work(const kg_dataset *data)
{
    const double rows = (double)data->row_count;
    return rows * rows * (rows + 10 * (double)data->space->count + 100);
}

/* Forms are compared after short climbs, and only the winner's is finished. */
static bool choose_on_sample(kg_arena *arena, const kg_dataset *data, kg_choice *choice)
{
    const kg_dataset sample = kg_prefix(data, KG_SAMPLE_ROWS);
    const double affordable = CHOICE_WORK / evaluation_work(&sample) / SHORT_CLIMB;
    const kg_effort effort = {(size_t)SHORT_CLIMB, (size_t)kg_clamp(affordable, 3, MOST_CHALLENGES),
                              true};
    return kg_choose(arena, &sample, effort, choice) > -INFINITY;
}

/* Finishes the climb, on more rows than the forms were compared on. */
static kg_gp *polish(kg_arena *arena, const kg_dataset *data, kg_choice *choice)
{
    const kg_dataset sample = kg_prefix(data, MOST_POLISHED_ROWS);
    const double wanted = data->settings->priors == KG_NO ? 10 * LONG_CLIMB : LONG_CLIMB;
    const kg_effort effort = {.evaluations =
                                  (size_t)fmin(POLISH_WORK / evaluation_work(&sample), wanted)};
    kg_choice polished = *choice;
    if (effort.evaluations > 2 && kg_choose(arena, &sample, effort, &polished) > -INFINITY)
        *choice = polished;
    return kg_gp_of(arena, data, choice, 0);
}

/* A process that was chosen and fitted on its own results is too sure of itself: the more so the
 * more numbers were fitted to each, and where no noise covers for a function that is less regular
 * than the kernel. Whoever names the kernel gets its textbook deviations. */
static double band_factor(kg_arena *arena, const kg_mixture *mixture, const kg_choice *choice)
{
    const kg_gp *gp = mixture->experts[0];
    const kg_model_settings *settings = gp->data->settings;
    if (mixture->count > 1 || settings->kernel || settings->priors == KG_NO ||
        kg_fixes_hyperparameter(settings))
        return 1;
    double fitted = 0, noise_share = 0;
    for (size_t p = gp->layout.scales; p < choice->parameter_count; p++)
        fitted += !isnan(choice->theta[p]);
    const kg_values values = kg_values_of(arena, gp->data);
    for (size_t i = 0; i < values.count; i++) {
        const size_t r = values.rows[i];
        const double noise = gp->signal * (kg_gp_fitted_noise(gp, r) + gp->known_noise[r]);
        noise_share += fmin(noise / kg_square(mixture->held_out[r].sd), 1) / (double)values.count;
    }
    return 1 + IRREGULARITY * (1 - noise_share) + fmin(fitted / (double)gp->count, 1);
}

static kg_surrogate *fit_exactly(kg_arena *arena, const kg_dataset *data, kg_choice *choice)
{
    kg_gp *gp = polish(arena, data, choice);
    if (!gp)
        return NULL;
    kg_outliers outliers;
    gp = kg_without_outliers(arena, gp, 0, choice, &outliers);
    if (gp->data != data && choose_on_sample(arena, gp->data, choice)) {
        kg_gp *better = polish(arena, gp->data, choice);
        gp = better ? better : gp;
    }
    const kg_model_settings *settings = data->settings;
    const bool chooses = !settings->experts && !kg_fixes_hyperparameter(settings);
    return kg_surrogate_of(arena,
                           chooses ? kg_mixture_choose(arena, gp)
                                   : kg_mixture_fit(arena, gp, settings->experts, 0),
                           outliers);
}

static kg_surrogate *fit_overview(kg_arena *arena, const kg_dataset *data, size_t most_rows,
                                  kg_choice *choice)
{
    kg_dataset *sample = KG_NEW(arena, kg_dataset, 1);
    *sample = kg_prefix(data, kg_fewer(most_rows, MOST_OVERVIEW_ROWS));
    const kg_mark mark = kg_arena_mark(arena);
    kg_choice polished = *choice;
    if (polish(arena, sample, &polished))
        kg_copy(choice->parameter_count, polished.theta, choice->theta);
    kg_arena_release(arena, mark);
    return kg_surrogate_create(arena, sample, choice, 0);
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
    if (!fitted.data || !choose_on_sample(arena, fitted.data, &fitted.choice))
        return;
    kg_surrogate *shared =
        fitted.local ? fit_overview(arena, fitted.data, most_exact_rows(problem), &fitted.choice)
                     : fit_exactly(arena, fitted.data, &fitted.choice);
    if (!shared)
        return;
    shared->mixture.held_out = kg_mixture_held_out(arena, &shared->mixture);
    shared->band_factor = band_factor(arena, &shared->mixture, &fitted.choice);
    for (size_t member = 0; member < members; member++) {
        kg_fitted *own = &model->outputs[outputs[member]];
        own->choice = fitted.choice;
        own->surrogate = own->data ? kg_surrogate_member(arena, shared, member) : NULL;
    }
}

static void forgo_warp(kg_arena *arena, kg_dataset *data)
{
    kg_model_settings *settings = KG_NEW(arena, kg_model_settings, 1);
    *settings = *data->settings;
    if (settings->transform == KG_TRANSFORM_AUTO)
        settings->transform = KG_TRANSFORM_NONE;
    data->settings = settings;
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
    const kg_selection selection = {SIZE_MAX, KG_SAMPLE_ROWS, large ? focus : NULL, large * 0.3};
    kg_dataset *data = KG_NEW(arena, kg_dataset, 1);
    *data = kg_dataset_select(arena, &self->model->evidence, output, &selection);
    if (data->row_count < FEWEST_WARPED_ROWS || !kg_dataset_varies(data))
        forgo_warp(arena, data);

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

static kg_status fit(void *context)
{
    fitting *self = context;
    kg_arena *arena = self->resources->arena;
    const kg_problem *problem = self->problem;
    kg_status status = check(self);
    if (status != KG_OK)
        return status;
    kg_model *model = self->model = KG_NEW(arena, kg_model, 1);
    model->evidence = kg_evidence_create(arena, problem, self->history);
    model->standing =
        kg_standing_of(arena, &model->evidence,
                       kg_objective_count(problem) > 1 ? MOST_FRONT_CANDIDATES : MOST_LEADERS);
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
