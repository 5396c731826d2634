#include "core/model/predict.h"

#include "core/math/vector.h"
#include "core/model/patches.h"

typedef struct {
    kg_arena *arena;
    const kg_model *model;
    const kg_question *question;
    kg_predictions *predictions;
    kg_error *error;
    const double *units;
    size_t output; /* the one at hand */
} predicting;

static const kg_space *space_of(const predicting *self)
{
    return &self->model->evidence.problem->space;
}

static void differentiate(const predicting *self, kg_surrogate *surrogate, size_t index,
                          double *gradient)
{
    const kg_space *space = space_of(self);
    const double *unit = self->units + index * space->count;
    const double stretch =
        kg_surrogate_stretch(surrogate, kg_surrogate_at(surrogate, unit, gradient, NULL).mean);
    for (size_t v = 0; v < space->count; v++) {
        const kg_variable *variable = &space->variables[v];
        const bool numeric = variable->type == KG_FLOAT || variable->type == KG_INT;
        const bool active = !isnan(self->question->points[index * space->count + v]);
        gradient[v] =
            numeric && active ? gradient[v] * stretch / kg_variable_slope(variable, unit[v]) : NAN;
    }
}

static double chance_within(const kg_surrogate *surrogate, const kg_output *output, kg_moments at)
{
    return exp(kg_log_probability(at, kg_surrogate_from_user(surrogate, output->lower),
                                  kg_surrogate_from_user(surrogate, output->upper))
                   .value);
}

/* The samples arrive as standard normal deviates. */
static void describe(const predicting *self, kg_surrogate *surrogate, size_t index, kg_moments at)
{
    const kg_question *question = self->question;
    const kg_output *output = &self->model->evidence.problem->outputs[self->output];
    const kg_posterior_values *values = &self->predictions->outputs[self->output];
    const size_t dimension = space_of(self)->count;
    if (question->with_noise)
        at.sd = hypot(at.sd, kg_surrogate_noise(surrogate, self->units + index * dimension));
    values->estimates[index] = kg_surrogate_estimate(surrogate, at);
    if (kg_is_constraint(output))
        self->predictions->feasible[index] *= chance_within(surrogate, output, at);
    if (values->gradients)
        differentiate(self, surrogate, index, values->gradients + index * dimension);
    for (size_t s = index * question->samples; s < (index + 1) * question->samples; s++)
        values->samples[s] = kg_surrogate_to_user(surrogate, at.mean + at.sd * values->samples[s]);
}

static void predict_patch(void *context, const kg_patch *patch)
{
    const predicting *self = context;
    const size_t dimension = space_of(self)->count;
    kg_surrogate *surrogate =
        patch->surrogate
            ? patch->surrogate
            : kg_surrogate_view(self->arena, self->model->outputs[self->output].surrogate);
    double *points = kg_doubles(self->arena, patch->count * dimension);
    for (size_t i = 0; i < patch->count; i++)
        kg_copy(dimension, self->units + patch->queries[i] * dimension, points + i * dimension);
    kg_moments *moments = KG_NEW(self->arena, kg_moments, patch->count);
    kg_surrogate_batch(surrogate, patch->count, points, moments);
    for (size_t i = 0; i < patch->count; i++)
        describe(self, surrogate, patch->queries[i], moments[i]);
}

/* Adds to the diagonal until it can be factorized. At a result that is known exactly, the
 * variance is mere rounding error, so the covariance is seldom positive definite as it is. */
static bool find_root(kg_matrix covariance, kg_matrix root)
{
    const size_t count = covariance.rows;
    double largest = 1e-18;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, kg_column_of(covariance, i)[i]);
    for (int power = -14; power <= 2; power += 2) {
        for (size_t j = 0; j < count; j++) {
            kg_copy(count - j, kg_column_of(covariance, j) + j, kg_column_of(root, j) + j);
            kg_fill(j, 0, kg_column_of(root, j));
            kg_column_of(root, j)[j] += pow(10, power) * largest;
        }
        if (kg_cholesky(root))
            return true;
    }
    return false;
}

/* Leaves a root of the points' correlation: its rows have length 1. */
static void correlate(const predicting *self, kg_matrix root)
{
    const size_t count = root.rows;
    const kg_mark mark = kg_arena_mark(self->arena);
    const kg_matrix covariance = {count, count, count, kg_doubles(self->arena, count * count)};
    kg_surrogate_covariance(
        self->arena, kg_surrogate_view(self->arena, self->model->outputs[self->output].surrogate),
        self->units, covariance);
    if (!find_root(covariance, root))
        for (size_t i = 0; i < count * count; i++)
            root.at[i] = i % (count + 1) == 0;
    double *lengths = kg_zeros(self->arena, count);
    for (size_t i = 0; i < count * count; i++)
        lengths[i % count] += kg_square(root.at[i]);
    for (size_t i = 0; i < count * count; i++)
        root.at[i] /= sqrt(lengths[i % count]);
    kg_arena_release(self->arena, mark);
}

static void draw_deviates(const predicting *self, kg_matrix root, double *samples)
{
    const size_t count = root.rows, draws = self->question->samples;
    const kg_matrix normal = {count, draws, count, kg_doubles(self->arena, count * draws)};
    const kg_matrix joint = {count, draws, count, kg_zeros(self->arena, count * draws)};
    kg_random random = kg_random_stream(self->question->seed, "samples", self->output);
    for (size_t i = 0; i < count * draws; i++)
        normal.at[i] = kg_random_normal(&random);
    kg_add_matrix_product(root, normal, joint);
    for (size_t i = 0; i < count * draws; i++)
        samples[i % count * draws + i / count] = joint.at[i];
}

/* From the lower triangle of the correlation. */
static void scale_covariance(size_t count, const kg_posterior_values *values)
{
    double *matrix = values->covariance;
    for (size_t j = 0; j < count; j++)
        for (size_t i = j; i < count; i++)
            matrix[i * count + j] = matrix[j * count + i] = (i == j ? 1 : matrix[j * count + i]) *
                                                            values->estimates[i].std *
                                                            values->estimates[j].std;
}

/* The joint part is kept as a correlation, so that warps and local models need only rescale it. */
static void predict_output(predicting *self, kg_posterior_values *values)
{
    kg_arena *arena = self->arena;
    const kg_question *question = self->question;
    const size_t count = question->count;
    *values = (kg_posterior_values){
        .estimates = KG_NEW(arena, kg_estimate, count),
        .gradients = question->gradients ? kg_doubles(arena, count * space_of(self)->count) : NULL,
        .samples = question->samples ? kg_doubles(arena, count * question->samples) : NULL,
        .covariance = question->covariance ? kg_zeros(arena, count * count) : NULL,
    };
    if (values->samples || values->covariance) {
        const kg_mark mark = kg_arena_mark(arena);
        const kg_matrix root = {count, count, count, kg_doubles(arena, count * count)};
        correlate(self, root);
        if (values->samples)
            draw_deviates(self, root, values->samples);
        if (values->covariance)
            kg_add_outer(root, (kg_matrix){count, count, count, values->covariance});
        kg_arena_release(arena, mark);
    }
    kg_visit_patches(arena, &self->model->outputs[self->output],
                     &(kg_patch_tour){count, self->units, predict_patch, self});
    if (values->covariance)
        scale_covariance(count, values);
}

static kg_status check_criterion(const predicting *self)
{
    kg_problem problem = *self->model->evidence.problem;
    problem.search = (kg_search_settings){.acquisition = self->question->criterion};
    return kg_problem_check(&problem, self->error);
}

static kg_status predict(void *context)
{
    predicting *self = context;
    const kg_problem *problem = self->model->evidence.problem;
    const kg_question *question = self->question;
    const size_t count = question->count, dimension = problem->space.count;
    const kg_status status = check_criterion(self);
    if (status != KG_OK)
        return status;
    double *units = kg_doubles(self->arena, count * dimension);
    for (size_t i = 0; i < count; i++)
        kg_space_to_unit(&problem->space, question->points + i * dimension, units + i * dimension);
    self->units = units;

    kg_predictions *predictions = self->predictions;
    *predictions = (kg_predictions){
        .outputs = KG_NEW(self->arena, kg_posterior_values, problem->output_count),
        .feasible = kg_doubles(self->arena, count),
        .acquisition = question->acquisition ? kg_doubles(self->arena, count) : NULL,
    };
    kg_fill(count, 1, predictions->feasible);
    for (self->output = 0; count && self->output < problem->output_count; self->output++) {
        if (self->model->outputs[self->output].surrogate)
            predict_output(self, &predictions->outputs[self->output]);
        else if (kg_is_constraint(&problem->outputs[self->output]))
            kg_fill(count, NAN, predictions->feasible);
    }
    if (question->acquisition)
        kg_model_acquisition(self->arena, self->model, question->criterion, count, units,
                             predictions->acquisition);
    return KG_OK;
}

kg_status kg_model_predict(kg_arena *arena, const kg_model *model, const kg_question *question,
                           kg_predictions *predictions, kg_error *error)
{
    predicting self = {arena, model, question, predictions, error, NULL, 0};
    return kg_arena_try(arena, predict, &self, error);
}

size_t kg_prediction_size(const kg_model *model, const kg_question *question)
{
    const kg_problem *problem = model->evidence.problem;
    const size_t per_output = 4 + question->gradients * problem->space.count + question->samples +
                              question->covariance * question->count;
    return question->count * (2 + problem->output_count * per_output);
}

size_t kg_prediction_bytes(const kg_model *model, const kg_question *question)
{
    const kg_problem *problem = model->evidence.problem;
    const size_t count = question->count;
    size_t per_point = 2 * problem->space.count + 2 * problem->output_count + 8, joint = 0;
    for (size_t o = 0; o < problem->output_count; o++) {
        const kg_surrogate *surrogate = model->outputs[o].surrogate;
        for (size_t k = 0; surrogate && k < surrogate->mixture.count; k++) {
            const kg_gp *gp = surrogate->mixture.experts[k];
            joint = kg_more(joint, gp->capacity + gp->basis.columns + gp->embedding.axis_count);
        }
    }
    if (question->covariance || question->samples)
        per_point += 3 * count + 2 * question->samples + joint + 4 * (size_t)KG_MOST_EXPERTS;
    return ((count + KG_LANES) * per_point + kg_prediction_size(model, question)) * sizeof(double);
}
