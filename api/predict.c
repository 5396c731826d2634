#include "api/predict.h"

#include "api/csv.h"
#include "api/export.h"
#include "api/settings.h"

#include <math.h>

enum { MOST_JOINT_POINTS = 2000, MOST_SAMPLES = 10000 };

typedef struct {
    kg_predict predict;
    const json_t *points, *acquisition;
    int64_t seed;
} predict_wire;

const kg_type kg_predict_type = {
    "Predict",
    (const kg_field[]){
        {KG_FIELD("points", KG_F_LIST, predict_wire, points), .required = true, .min = 1,
         .max = KG_MOST_PREDICTED, .schema = KG_PARAMS_SCHEMA,
         .help = "The params to predict at, inside the bounds or not."},
        {KG_FIELD("model", KG_F_OBJECT, predict_wire, predict.model), .type = &kg_model_type,
         .help = "Overrides the study's settings for this call only."},
        {KG_FIELD("covariance", KG_F_FLAG, predict_wire, predict.question.covariance),
         .help = "Adds each output's covariance between the points."},
        {KG_FIELD("samples", KG_F_COUNT, predict_wire, predict.question.samples),
         .max = MOST_SAMPLES, .help = "How many joint draws to add to each output."},
        {KG_FIELD("seed", KG_F_INTEGER, predict_wire, seed),
         .help = "Of the draws; the study's by default."},
        {KG_FIELD("gradients", KG_F_FLAG, predict_wire, predict.question.gradients),
         .help = "Adds the gradient of each mean."},
        {KG_FIELD("acquisition", KG_F_ANY, predict_wire, acquisition),
         .schema = "{\"type\":[\"boolean\",\"string\"]}",
         .help = "Adds the worth of trying each point: true for the study's criterion, or a name."},
        {0},
    },
};

static const kg_type belief_type = {
    "Belief",
    (const kg_field[]){
        KG_ESTIMATE_FIELDS,
        {.name = "gradients",
         .kind = KG_F_MAP,
         .schema = KG_MEASURE_SCHEMA,
         .help = "Of the mean, in each active float or int."},
        {.name = "samples",
         .kind = KG_F_LIST,
         .schema = KG_MEASURE_SCHEMA,
         .help = "Draws of the function. The n-th of every point belong together."},
        {0},
    },
};

const kg_type kg_prediction_type = {
    "Prediction",
    (const kg_field[]){
        {.name = "params",
         .kind = KG_F_MAP,
         .schema = KG_VALUE_SCHEMA,
         .help = "The point, where krigd chose it."},
        {KG_REPLY("results", KG_F_MAP), .type = &belief_type,
         .help = "By output. The numbers are null for one that has no result yet."},
        {KG_REPLY("feasible", KG_F_NUMBER), .nullable = true,
         .help = "The probability that all constraints hold."},
        {.name = "acquisition",
         .kind = KG_F_NUMBER,
         .help = "The worth of trying the point. More is better."},
        {0},
    },
};

const kg_type kg_predictions_type = {
    "Predictions",
    (const kg_field[]){
        {KG_REPLY("predictions", KG_F_LIST), .type = &kg_prediction_type,
         .help = "One for each point."},
        {.name = "covariance",
         .kind = KG_F_MAP,
         .schema = KG_MATRIX_SCHEMA,
         .help = "By output, a row and a column for each point."},
        {0},
    },
};

static bool decode_acquisition(kg_scope *scope, const json_t *json, kg_question *question)
{
    const char *name = json_string_value(json);
    const int index = name ? kg_word_index(kg_acquisition_names, name) : -1;
    question->acquisition = name || json_is_true(json);
    question->criterion = index > 0 ? (kg_acquisition_kind)index : KG_ACQUISITION_AUTO;
    if (index >= 0 || json_is_boolean(json))
        return true;
    const char *names = kg_list_words(&scope->arena, kg_acquisition_names);
    return kg_expected(scope, kg_format(&scope->arena, "true, false, %s", names), json,
                       KG_AT(NULL, "acquisition"));
}

bool kg_predict_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                       kg_predict *predict)
{
    predict_wire wire = {.seed = (int64_t)spec->problem.seed};
    json_t *json;
    if (!kg_body_json(scope, body, &kg_predict_type, &json) ||
        !kg_decode(scope, &kg_predict_type, json, NULL, &wire))
        return false;
    *predict = wire.predict;
    kg_question *question = &predict->question;
    question->seed = (uint64_t)wire.seed;
    question->count = json_array_size(wire.points);
    if ((question->covariance || question->samples) && question->count > MOST_JOINT_POINTS)
        return KG_REFUSE(scope, KG_FAULT_LIMIT, KG_AT(NULL, "points"),
                         "with covariance or samples the limit is %d points, but this has %zu",
                         MOST_JOINT_POINTS, question->count);
    return (!wire.acquisition || decode_acquisition(scope, wire.acquisition, question)) &&
           kg_points_decode(scope, spec, wire.points, KG_AT(NULL, "points"), &question->points);
}

/* Adds `extra` to the number at index `at`. */
static void put_numbers(kg_text *out, size_t count, const double *numbers, size_t at, double extra)
{
    kg_put_char(out, '[');
    for (size_t i = 0; i < count; i++) {
        kg_json_item(out);
        kg_json_number(out, i == at ? numbers[i] + extra : numbers[i]);
    }
    kg_put_char(out, ']');
}

void kg_matrix_encode(kg_text *out, size_t size, const double *matrix, const double *diagonal)
{
    kg_put_char(out, '[');
    for (size_t i = 0; i < size; i++) {
        kg_json_item(out);
        put_numbers(out, size, matrix + i * size, i, diagonal ? diagonal[i] : 0);
    }
    kg_put_char(out, ']');
}

void kg_named_numbers_encode(kg_text *out, const kg_names *names, const double *numbers)
{
    kg_put_char(out, '{');
    for (size_t n = 0; n < names->count; n++)
        if (!isnan(numbers[n]))
            kg_json_put_number(out, names->names[n], numbers[n]);
    kg_put_char(out, '}');
}

static kg_estimate estimate_at(const kg_posterior_values *values, size_t point)
{
    return values->estimates ? values->estimates[point] : (kg_estimate){NAN, NAN, NAN, NAN};
}

static void put_belief(kg_text *out, const kg_spec *spec, const kg_question *question,
                       const kg_posterior_values *values, size_t point)
{
    const kg_estimate estimate = estimate_at(values, point);
    kg_put_char(out, '{');
    kg_estimate_members(out, &estimate);
    if (values->gradients) {
        kg_json_key(out, "gradients");
        kg_named_numbers_encode(out, &spec->variables,
                                values->gradients + point * spec->variables.count);
    }
    if (values->samples) {
        kg_json_key(out, "samples");
        put_numbers(out, question->samples, values->samples + point * question->samples, 0, 0);
    }
    kg_put_char(out, '}');
}

void kg_prediction_members(kg_text *out, const kg_spec *spec, const kg_question *question,
                           const kg_predictions *predictions, size_t point)
{
    kg_json_key(out, "results");
    kg_put_char(out, '{');
    for (size_t o = 0; o < spec->outputs.count; o++) {
        kg_json_key(out, spec->outputs.names[o]);
        put_belief(out, spec, question, &predictions->outputs[o], point);
    }
    kg_put_char(out, '}');
    kg_json_put_number(out, "feasible", predictions->feasible[point]);
    if (predictions->acquisition)
        kg_json_put_number(out, "acquisition", predictions->acquisition[point]);
}

void kg_predictions_members(kg_text *out, const kg_spec *spec, const kg_question *question,
                            const kg_predictions *predictions)
{
    kg_json_key(out, "predictions");
    kg_put_char(out, '[');
    for (size_t point = 0; point < question->count; point++) {
        kg_json_item(out);
        kg_put_char(out, '{');
        kg_prediction_members(out, spec, question, predictions, point);
        kg_put_char(out, '}');
    }
    kg_put_char(out, ']');
    if (!question->covariance)
        return;
    kg_json_key(out, "covariance");
    kg_put_char(out, '{');
    for (size_t o = 0; o < spec->outputs.count; o++) {
        if (!predictions->outputs[o].covariance)
            continue;
        kg_json_key(out, spec->outputs.names[o]);
        kg_matrix_encode(out, question->count, predictions->outputs[o].covariance, NULL);
    }
    kg_put_char(out, '}');
}

static void put_numbered_headings(kg_text *out, const char *output, const char *what, size_t count)
{
    for (size_t i = 1; i <= count; i++)
        kg_csv_text(out, kg_format(out->arena, "%s.%s.%zu", output, what, i));
}

static void put_headings(kg_text *out, const kg_spec *spec, const kg_question *question,
                         const kg_posterior_values *values, const char *output)
{
    for (const kg_field *field = kg_estimate_type.fields; field->name; field++)
        kg_csv_text(out, kg_format(out->arena, "%s.%s", output, field->name));
    for (size_t v = 0; values->gradients && v < spec->variables.count; v++)
        kg_csv_text(out,
                    kg_format(out->arena, "%s.gradients.%s", output, spec->variables.names[v]));
    put_numbered_headings(out, output, "samples", values->samples ? question->samples : 0);
    put_numbered_headings(out, output, "covariance", values->covariance ? question->count : 0);
}

/* One row of a matrix, which may be NULL. */
static void put_cells(kg_text *out, const double *matrix, size_t row, size_t width)
{
    for (size_t i = row * width; matrix && i < (row + 1) * width; i++)
        kg_csv_number(out, isfinite(matrix[i]) ? matrix[i] : NAN);
}

void kg_predictions_table(kg_text *out, const kg_spec *spec, const kg_question *question,
                          const kg_predictions *predictions)
{
    const size_t variables = spec->variables.count;
    for (size_t v = 0; v < variables; v++)
        kg_csv_text(out, spec->variables.names[v]);
    for (size_t o = 0; o < spec->outputs.count; o++)
        put_headings(out, spec, question, &predictions->outputs[o], spec->outputs.names[o]);
    kg_csv_text(out, "feasible");
    if (predictions->acquisition)
        kg_csv_text(out, "acquisition");
    kg_csv_end_row(out);

    for (size_t point = 0; point < question->count; point++) {
        kg_table_point(out, spec, question->points + point * variables);
        for (size_t o = 0; o < spec->outputs.count; o++) {
            const kg_posterior_values *values = &predictions->outputs[o];
            const kg_estimate at = estimate_at(values, point);
            put_cells(out, (const double[]){at.mean, at.std, at.lower, at.upper}, 0, 4);
            put_cells(out, values->gradients, point, variables);
            put_cells(out, values->samples, point, question->samples);
            put_cells(out, values->covariance, point, question->count);
        }
        put_cells(out, predictions->feasible, point, 1);
        put_cells(out, predictions->acquisition, point, 1);
        kg_csv_end_row(out);
    }
}
