#include "core/model/report.h"

#include "core/gp/prior.h"
#include "core/math/rank.h"
#include "core/math/vector.h"
#include "core/model/patches.h"
#include "core/model/predict.h"

#include <stdlib.h>

enum { CHECKED_PATCHES = 12, MOST_REPORTED_LEVELS = 24 };

typedef struct {
    double count, squares, covered;
    double mean, spread; /* of the results, by Welford's method */
} tally;

typedef struct {
    kg_arena *arena;
    const kg_model *model;
    size_t output;
    kg_report *report;
    tally misses;
} reporting;

static void count_result(tally *self, kg_estimate estimate, double result)
{
    const double offset = result - self->mean;
    self->count++;
    self->squares += kg_square(result - estimate.mean);
    self->covered += result >= estimate.lower && result <= estimate.upper;
    self->mean += offset / self->count;
    self->spread += offset * (result - self->mean);
}

static kg_accuracy accuracy_of(const tally *self)
{
    if (self->count == 0)
        return (kg_accuracy){0, NAN, NAN, NAN};
    return (kg_accuracy){(size_t)self->count, self->squares / self->count,
                         self->spread > 0 ? 1 - self->squares / self->spread : NAN,
                         self->covered / self->count};
}

static bool is_result_of(const kg_row *row, size_t member)
{
    return row->direction == KG_VALUE && row->member == member;
}

static void check_patch(void *context, const kg_patch *patch)
{
    reporting *self = context;
    const kg_surrogate *surrogate = patch->surrogate;
    if (!surrogate)
        return;
    const kg_dataset *data = surrogate->mixture.data;
    const kg_moments *held_out = kg_mixture_held_out(self->arena, &surrogate->mixture);
    for (size_t r = 0; r < data->row_count; r++) {
        const kg_row *row = &data->rows[r];
        if (!is_result_of(row, surrogate->member) || !kg_patch_holds(patch, row->point))
            continue;
        const kg_estimate estimate = kg_surrogate_estimate(surrogate, held_out[r]);
        self->report->held_out[(size_t)self->misses.count] =
            (kg_held_out){row->trial, row->result, estimate};
        count_result(&self->misses, estimate, row->result);
    }
}

static int by_trial(const void *a, const void *b)
{
    const size_t first = ((const kg_held_out *)a)->trial, second = ((const kg_held_out *)b)->trial;
    return (first > second) - (first < second);
}

/* Of a large study, only the patches around a few results are checked. */
static void leave_one_out(reporting *self, const kg_fitted *fitted)
{
    const size_t dimension = fitted->data->space->count;
    double *points = kg_doubles(self->arena, CHECKED_PATCHES * dimension);
    for (size_t i = 0; i < CHECKED_PATCHES; i++) {
        const size_t row = (2 * i + 1) * fitted->data->row_count / 2 / CHECKED_PATCHES;
        kg_copy(dimension, fitted->data->rows[row].point, points + i * dimension);
    }
    kg_report *report = self->report;
    const size_t most = fitted->local ? (size_t)CHECKED_PATCHES * KG_MOST_PATCH_ROWS : SIZE_MAX;
    report->held_out = KG_NEW(self->arena, kg_held_out, kg_fewer(report->result_count, most));
    kg_visit_patches(self->arena, fitted,
                     &(kg_patch_tour){CHECKED_PATCHES, points, check_patch, self});
    report->leave_one_out = accuracy_of(&self->misses);
    qsort(report->held_out, report->leave_one_out.count, sizeof(kg_held_out), by_trial);
}

static kg_trial_set trials_of(kg_arena *arena, size_t count, const kg_row *rows, size_t member)
{
    size_t *found = KG_NEW(arena, size_t, count), size = 0;
    double *keys = kg_doubles(arena, count);
    for (size_t r = 0; r < count; r++) {
        if (!is_result_of(&rows[r], member))
            continue;
        found[size] = rows[r].trial;
        keys[size++] = (double)rows[r].trial;
    }
    size_t *trials = kg_smallest(arena, size, keys, size);
    for (size_t i = 0; i < size; i++)
        trials[i] = found[trials[i]];
    return (kg_trial_set){size, trials};
}

static double *length_scales_of(kg_arena *arena, const kg_gp *gp)
{
    const kg_space *space = gp->data->space;
    const kg_model_settings *settings = gp->data->settings;
    double *scales = kg_doubles(arena, space->count);
    for (size_t v = 0; v < space->count; v++) {
        const kg_feature_span *span = &gp->features.spans[v];
        const double extent =
            span->growth > 0 ? log1p(span->growth) : kg_variable_extent(&space->variables[v]);
        scales[v] = span->count ? extent / kg_inverse_scale(gp, v) : NAN;
        if (settings->length_scale_count)
            scales[v] = settings->length_scales[v % settings->length_scale_count];
    }
    return scales;
}

static double *log_offsets_of(kg_arena *arena, const kg_gp *gp)
{
    const kg_space *space = gp->data->space;
    double *offsets = kg_doubles(arena, space->count);
    for (size_t v = 0; v < space->count; v++) {
        const kg_variable *variable = &space->variables[v];
        const double growth = gp->features.spans[v].growth;
        offsets[v] = growth > 0 ? (variable->min == 0) * variable->max / growth : NAN;
    }
    return offsets;
}

/* The kernel between two points that differ only in one variable's level. */
static double *correlate_levels(kg_arena *arena, const kg_gp *gp, size_t variable)
{
    const kg_space *space = gp->data->space;
    const size_t levels = space->variables[variable].level_count, axes = gp->embedding.axis_count;
    const size_t size = kg_padded(levels * levels);
    double *point = kg_clone(arena, gp->data->rows[0].point, space->count);
    double *features = kg_doubles(arena, gp->features.count + 1);
    double *places = kg_doubles(arena, levels * axes), *r2 = kg_zeros(arena, size);
    for (size_t level = 0; level < levels; level++) {
        point[variable] = (double)level;
        kg_features_of(&gp->features, point, features);
        kg_embed(&gp->embedding, gp->link_weights, features, places + level * axes);
    }
    const kg_kernel *kernel = kg_kernel_of(gp->form.kernel);
    for (size_t i = 0; i < levels * levels; i++) {
        for (size_t axis = 0; axis < axes; axis++)
            r2[i] += kg_square(places[i / levels * axes + axis] - places[i % levels * axes + axis]);
        r2[i] = fmin(r2[i], kernel->reach);
    }
    double *correlations = kg_doubles(arena, size);
    kernel->evaluate(size, r2, correlations, kg_doubles(arena, size));
    return correlations;
}

static double **level_correlations_of(kg_arena *arena, const kg_gp *gp)
{
    const kg_space *space = gp->data->space;
    double **matrices = KG_NEW(arena, double *, space->count);
    for (size_t v = 0; gp->form.correlated_levels && v < space->count; v++)
        if (space->variables[v].type == KG_CATEGORICAL && gp->features.spans[v].count &&
            space->variables[v].level_count <= MOST_REPORTED_LEVELS)
            matrices[v] = correlate_levels(arena, gp, v);
    return matrices;
}

/* The task of a member at the fidelity that counts. */
static size_t main_task(const kg_gp *gp, size_t member)
{
    const kg_features *features = &gp->features;
    const bool levelled = features->fidelity < features->space->count;
    return member * features->fidelity_levels +
           (levelled ? features->space->variables[features->fidelity].target : 0);
}

static double *coupling_of(const reporting *self, const kg_gp *gp, size_t member)
{
    const kg_problem *problem = self->model->evidence.problem;
    double *correlations = kg_doubles(self->arena, problem->output_count);
    kg_fill(problem->output_count, NAN, correlations);
    size_t outputs[KG_MOST_TASKS];
    const size_t members = kg_coupled_outputs(problem, self->output, outputs);
    const size_t tasks = gp->task_count, a = main_task(gp, member);
    for (size_t other = 0; other < members; other++) {
        const size_t b = main_task(gp, other);
        if (other != member)
            correlations[outputs[other]] =
                gp->coupling[a * tasks + b] /
                sqrt(gp->coupling[a * tasks + a] * gp->coupling[b * tasks + b]);
    }
    return correlations;
}

/* The process sees derivatives in unit variables. This takes their density to the user's. */
static double log_jacobian_of_inputs(const kg_dataset *data)
{
    double sum = 0;
    for (size_t r = 0; r < data->row_count; r++) {
        const size_t v = data->rows[r].direction;
        if (v != KG_VALUE)
            sum += log(kg_variable_slope(&data->space->variables[v], data->rows[r].point[v]));
    }
    return sum;
}

static double given_or(kg_optional fixed, double fitted)
{
    return fixed.given ? fixed.value : fitted;
}

static kg_expert_report describe_expert(const reporting *self, const kg_surrogate *surrogate,
                                        const kg_gp *gp)
{
    static const char *const trends[] = {"zero", "constant", "linear", "quadratic"};
    static const char *const warps[KG_WARP_COUNT] = {"none", "log", "box_cox", "mirrored_box_cox",
                                                     "asinh"};
    const kg_model_settings *settings = gp->data->settings;
    const size_t member = surrogate->member, task = main_task(gp, member);
    const double unit = gp->signal * kg_square(kg_surrogate_stretch(surrogate, 0));
    const double signal = unit * gp->coupling[task * gp->task_count + task];
    return (kg_expert_report){
        .results = trials_of(self->arena, gp->data->row_count, gp->data->rows, member),
        .kernel = kg_kernel_names[gp->form.kernel],
        .mean = trends[gp->form.trend],
        .transform = warps[gp->form.warp],
        .categorical =
            kg_categorical_names[gp->form.correlated_levels ? KG_CORRELATION : KG_ONE_HOT],
        .ard = settings->ard != KG_NO && settings->length_scale_count != 1,
        .log_inputs = gp->form.log_inputs,
        .full_metric = gp->form.sheared,
        .additive = gp->form.additive,
        .length_scales = length_scales_of(self->arena, gp),
        .log_offsets = log_offsets_of(self->arena, gp),
        .signal_variance = task ? signal : given_or(settings->signal_variance, signal),
        .noise_variance = given_or(settings->noise_variance, unit * kg_gp_task_noise(gp, task, 0)),
        .jitter = gp->jitter * signal,
        .data_fit = gp->likelihood.data_fit,
        .complexity = gp->likelihood.complexity + log_jacobian_of_inputs(gp->data),
        .constant = gp->likelihood.constant,
        .coupling = coupling_of(self, gp, member),
        .level_correlations = level_correlations_of(self->arena, gp),
    };
}

static kg_status report_on(void *context)
{
    reporting *self = context;
    kg_arena *arena = self->arena;
    const kg_fitted *fitted = &self->model->outputs[self->output];
    kg_report *report = self->report;
    *report = (kg_report){0};
    if (!fitted->surrogate)
        return KG_OK;
    kg_surrogate *surrogate = kg_surrogate_view(arena, fitted->surrogate);
    const kg_mixture *mixture = &surrogate->mixture;
    for (size_t r = 0; r < fitted->data->row_count; r++)
        report->result_count += is_result_of(&fitted->data->rows[r], surrogate->member);
    report->band_factor = surrogate->band_factor;
    report->local = fitted->local;
    leave_one_out(self, fitted);
    report->importance = kg_importance(arena, surrogate);
    report->outliers =
        trials_of(arena, surrogate->outliers.count, surrogate->outliers.rows, surrogate->member);

    double keys[KG_MOST_EXPERTS];
    for (size_t k = 0; k < mixture->count; k++)
        keys[k] = -(double)mixture->experts[k]->count;
    const size_t *order = kg_smallest(arena, mixture->count, keys, mixture->count);
    report->expert_count = mixture->count;
    report->experts = KG_NEW(arena, kg_expert_report, mixture->count);
    for (size_t k = 0; k < mixture->count; k++)
        report->experts[k] = describe_expert(self, surrogate, mixture->experts[order[k]]);
    return KG_OK;
}

kg_status kg_model_report(kg_arena *arena, const kg_model *model, size_t output, kg_report *report,
                          kg_error *error)
{
    reporting self = {arena, model, output, report, .misses = {0}};
    return kg_arena_try(arena, report_on, &self, error);
}

typedef struct {
    kg_arena *arena;
    const kg_model *model;
    const kg_history *test;
    kg_accuracy *accuracies;
    kg_error *error;
} testing;

static kg_status run_test(void *context)
{
    const testing *self = context;
    const kg_problem *problem = self->model->evidence.problem;
    const size_t count = self->test->count, dimension = problem->space.count;
    const kg_trial *trials = self->test->trials;
    const kg_mark mark = kg_arena_mark(self->arena);
    double *points = kg_doubles(self->arena, count * dimension);
    for (size_t t = 0; t < count; t++)
        kg_copy(dimension, trials[t].point, points + t * dimension);
    kg_predictions predictions;
    const kg_status status = kg_model_predict(self->arena, self->model,
                                              &(kg_question){count, points, .with_noise = true},
                                              &predictions, self->error);
    for (size_t o = 0; status == KG_OK && o < problem->output_count; o++) {
        const kg_estimate *estimates = predictions.outputs[o].estimates;
        tally misses = {0};
        for (size_t t = 0; estimates && t < count; t++)
            if (trials[t].outcome == KG_COMPLETED && isfinite(trials[t].results[o]))
                count_result(&misses, estimates[t], trials[t].results[o]);
        self->accuracies[o] = accuracy_of(&misses);
    }
    kg_arena_release(self->arena, mark);
    return status;
}

kg_status kg_model_test(kg_arena *arena, const kg_model *model, const kg_history *test,
                        kg_accuracy *accuracies, kg_error *error)
{
    testing self = {arena, model, test, accuracies, error};
    return kg_arena_try(arena, run_test, &self, error);
}
