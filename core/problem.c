#include "core/problem.h"

#include <math.h>

const char *const kg_kernel_names[] = {
    "auto", "squared_exponential", "exponential", "matern32", "matern52", NULL};
const char *const kg_mean_names[] = {"auto", "zero", "constant", "linear", NULL};
const char *const kg_transform_names[] = {"auto", "none", "log", NULL};
const char *const kg_categorical_names[] = {"auto", "one_hot", "correlation", NULL};
const char *const kg_acquisition_names[] = {"auto", "ei",   "pi",       "lcb", "wb2",
                                            "wb2s", "mean", "variance", NULL};
const char *const kg_rule_names[] = {"auto", "mean", "probability", "optimistic", NULL};
const char *const kg_phase_names[] = {"auto", "global", "local", NULL};

bool kg_is_objective(const kg_output *output)
{
    return output->role == KG_MINIMIZE || output->role == KG_MAXIMIZE;
}

bool kg_is_constraint(const kg_output *output)
{
    return output->role == KG_INEQUALITY || output->role == KG_EQUALITY;
}

size_t kg_objective_count(const kg_problem *problem)
{
    size_t count = 0;
    for (size_t o = 0; o < problem->output_count; o++)
        count += kg_is_objective(&problem->outputs[o]);
    return count;
}

kg_acquisition_kind kg_acquisition_of(const kg_problem *problem)
{
    if (problem->search.acquisition)
        return problem->search.acquisition;
    return kg_objective_count(problem) ? KG_EI : KG_HIGHEST_VARIANCE;
}

bool kg_results_feasible(const kg_problem *problem, const double *results)
{
    for (size_t o = 0; o < problem->output_count; o++) {
        const kg_output *output = &problem->outputs[o];
        const bool holds = results[o] >= output->lower && results[o] <= output->upper;
        if (kg_is_constraint(output) && !holds)
            return false;
    }
    return true;
}

bool kg_point_counts(const kg_problem *problem, const double *point)
{
    const kg_space *space = &problem->space;
    const size_t fidelity = kg_space_fidelity(space);
    if (fidelity < space->count && point[fidelity] != (double)space->variables[fidelity].target)
        return false;
    return kg_space_admits(space, point);
}

bool kg_fixes_hyperparameter(const kg_model_settings *model)
{
    return model->length_scale_count || model->signal_variance.given || model->noise_variance.given;
}

static kg_status check_model(const kg_problem *problem, const kg_output *output, kg_error *error)
{
    const kg_model_settings *model = &output->model;
    if (model->transform == KG_TRANSFORM_LOG && kg_fixes_hyperparameter(model))
        return kg_fail(error, KG_INVALID,
                       "a fixed hyperparameter of \"%s\" is in its own units, so it cannot go with "
                       "the log transform; drop one of the two",
                       output->name);
    if (model->length_scale_count > 1 && model->length_scale_count != problem->space.count)
        return kg_fail(error, KG_INVALID,
                       "\"%s\" has %zu length scales; give one, or one for each of %zu variables",
                       output->name, model->length_scale_count, problem->space.count);
    size_t coupled = 0;
    for (size_t o = 0; model->group && o < problem->output_count; o++)
        coupled += problem->outputs[o].model.group == model->group;
    if (coupled > KG_MOST_TASKS)
        return kg_fail(error, KG_INVALID, "%zu outputs are coupled with \"%s\"; the limit is %d",
                       coupled, output->name, KG_MOST_TASKS);
    if (model->length_scale_count > 1 && model->ard == KG_NO)
        return kg_fail(error, KG_INVALID,
                       "without ard \"%s\" has a single length scale, but several are given",
                       output->name);
    if (model->transform == KG_TRANSFORM_LOG && kg_is_constraint(output) && output->upper <= 0)
        return kg_fail(error, KG_INVALID,
                       "under the log transform \"%s\" is always positive, so its limit could "
                       "never be met; use another transform",
                       output->name);
    return KG_OK;
}

kg_status kg_problem_check(const kg_problem *problem, kg_error *error)
{
    const kg_acquisition_kind acquisition = problem->search.acquisition;
    const size_t objectives = kg_objective_count(problem);
    const bool explores = acquisition == KG_ACQUISITION_AUTO || acquisition == KG_HIGHEST_VARIANCE;
    if (objectives == 0 && !explores)
        return kg_fail(error, KG_INVALID,
                       "the acquisition \"%s\" needs an objective; add one, or use \"variance\"",
                       kg_acquisition_names[acquisition]);
    if (objectives > 1 && !explores && acquisition != KG_EI)
        return kg_fail(error, KG_INVALID,
                       "the acquisition \"%s\" ranks one objective; with several, use \"ei\", the "
                       "expected gain in hypervolume",
                       kg_acquisition_names[acquisition]);
    if (objectives != 1 && problem->search.phase == KG_PHASE_LOCAL)
        return kg_fail(
            error, KG_INVALID,
            "the local phase polishes the best point, so it needs exactly one objective");
    if (problem->search.alpha.given && acquisition != KG_LCB)
        return kg_fail(error, KG_INVALID, "alpha belongs to the acquisition \"lcb\"; set that too");
    for (size_t o = 0; o < problem->output_count; o++) {
        const kg_status status = check_model(problem, &problem->outputs[o], error);
        if (status != KG_OK)
            return status;
    }
    return KG_OK;
}

static bool has_gradient(const kg_problem *problem, const kg_trial *trial, size_t output)
{
    const size_t variables = problem->space.count;
    for (size_t v = 0; trial->gradients && v < variables; v++)
        if (!isnan(trial->gradients[output * variables + v]))
            return true;
    return false;
}

kg_status kg_trial_check(const kg_problem *problem, const kg_trial *trial, kg_error *error)
{
    for (size_t o = 0; trial->outcome == KG_COMPLETED && o < problem->output_count; o++) {
        const kg_output *output = &problem->outputs[o];
        if (output->model.transform == KG_TRANSFORM_LOG && trial->results[o] <= 0)
            return kg_fail(error, KG_INVALID,
                           "\"%s\" is modelled by its log, which %g does not have; set its "
                           "transform to \"auto\" or \"none\"",
                           output->name, trial->results[o]);
        if (output->model.kernel == KG_EXPONENTIAL && has_gradient(problem, trial, o))
            return kg_fail(error, KG_INVALID,
                           "the exponential kernel describes functions without derivatives, so it "
                           "cannot use the gradients of \"%s\"; choose a smoother kernel",
                           output->name);
    }
    return KG_OK;
}
