#include "tests/core/model/study.h"

#include "core/math/linear.h"
#include "core/math/vector.h"
#include "tests/check_main.h"

double *study_draw(study *self, size_t count)
{
    double *points = kg_doubles(arena, count * self->problem.space.count);
    for (size_t i = 0; i < count * self->problem.space.count; i++)
        points[i] = kg_random_uniform(&self->random);
    return points;
}

study *study_create(size_t dimension, size_t count, test_function function, uint64_t seed)
{
    kg_variable *variables = KG_NEW(arena, kg_variable, dimension);
    for (size_t v = 0; v < dimension; v++)
        variables[v] = (kg_variable){KG_FLOAT, .max = 1};
    study *self = KG_NEW(arena, study, 1);
    self->output = KG_NEW(arena, kg_output, 1);
    *self->output = (kg_output){"y", KG_MINIMIZE, .lower = -INFINITY, .upper = INFINITY};
    self->problem = (kg_problem){.space = {.count = dimension, .variables = variables},
                                 .output_count = 1,
                                 .outputs = self->output,
                                 .seed = seed};
    self->function = function;
    self->random = kg_random_stream(seed, "study", 0);
    self->points = study_draw(self, count);
    self->results = kg_doubles(arena, count);
    self->trials = KG_NEW(arena, kg_trial, count);
    self->history = (kg_history){count, self->trials};
    for (size_t t = 0; t < count; t++) {
        self->trials[t] =
            (kg_trial){KG_COMPLETED, self->points + t * dimension, .results = self->results + t};
        self->results[t] = function(self->trials[t].point);
    }
    return self;
}

void study_add_noise(study *self, double sd)
{
    for (size_t t = 0; t < self->history.count; t++)
        self->results[t] += sd * kg_random_normal(&self->random);
}

void study_place(study *self, size_t trial, const double *point)
{
    const size_t dimension = self->problem.space.count;
    kg_copy(dimension, point, self->points + trial * dimension);
    self->results[trial] = self->function(point);
}

static void expect_success(kg_status status, const kg_error *error)
{
    arena->limit = 0;
    ck_assert_msg(status == KG_OK, "%s", error->message);
}

const kg_model *study_fit(const study *self)
{
    const kg_model *model;
    kg_error error;
    arena->limit = arena->held + kg_model_bytes(&self->problem, &self->history);
    expect_success(kg_model_fit(&(kg_resources){.arena = arena}, &self->problem, &self->history,
                                &model, &error),
                   &error);
    return model;
}

kg_predictions study_predict(const kg_model *model, const kg_question *question)
{
    kg_predictions predictions;
    kg_error error;
    arena->limit = arena->held + kg_model_query_bytes(model) + kg_prediction_bytes(model, question);
    expect_success(kg_model_predict(arena, model, question, &predictions, &error), &error);
    return predictions;
}

kg_report study_report(const kg_model *model)
{
    kg_report report;
    kg_error error;
    arena->limit = arena->held + kg_model_query_bytes(model);
    expect_success(kg_model_report(arena, model, 0, &report, &error), &error);
    return report;
}

double study_error(study *self, const kg_model *model, size_t count)
{
    const double *points = study_draw(self, count);
    const kg_estimate *estimates =
        study_predict(model, &(kg_question){.count = count, .points = points}).outputs->estimates;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum +=
            kg_square(estimates[i].mean - self->function(points + i * self->problem.space.count));
    return sqrt(sum / (double)count);
}

double smooth_hills(const double *x)
{
    return sin(5 * x[0]) + x[0] * cos(4 * x[1]);
}

double cliff(const double *x)
{
    return x[0] - 0.5 * x[1] < 0.3 ? cos(3 * x[0]) * x[1] : 3 + sin(4 * x[1]) * x[0];
}
