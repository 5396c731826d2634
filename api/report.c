#include "api/report.h"

#include "api/query.h"

#include <math.h>

#define ID_SCHEMA "{\"type\":\"integer\"}"

/* clang-format off */
#define MEASURE(key, text) {KG_REPLY(key, KG_F_NUMBER), .nullable = true, .help = (text)}

#define PROCESS_FIELDS                                                                             \
    {KG_REPLY("kernel", KG_F_TEXT), .help = "The kernel."},                                        \
    {KG_REPLY("mean", KG_F_TEXT), .help = "The trend: zero, constant, linear or quadratic."},      \
    {KG_REPLY("transform", KG_F_TEXT), .help = "none, log, box_cox, mirrored_box_cox or asinh."},  \
    {KG_REPLY("categorical", KG_F_TEXT), .help = "one_hot or correlation."},                       \
    {KG_REPLY("ard", KG_F_FLAG), .help = "Whether each variable has its own length scale."},       \
    {KG_REPLY("log_inputs", KG_F_FLAG), .help = "Whether positive variables are seen by logs."},   \
    {KG_REPLY("full_metric", KG_F_FLAG), .help = "Whether the kernel's axes are slanted."},        \
    {KG_REPLY("additive", KG_F_FLAG), .help = "Whether the kernel adds up separate effects."},     \
    {KG_REPLY("length_scale", KG_F_MAP), .schema = KG_MEASURE_SCHEMA, .help = "By variable."},     \
    {KG_REPLY("log_offset", KG_F_MAP), .schema = KG_MEASURE_SCHEMA,                                \
     .help = "For each variable that the model chose to see as log(value + offset)."},             \
    MEASURE("signal_variance", "The kernel's variance."),                                          \
    MEASURE("noise_variance", "That of a result about the function."),                             \
    MEASURE("jitter", "What was added to the diagonal, so that it could be factorized."),          \
    MEASURE("log_likelihood", "The log marginal likelihood."),                                     \
    {KG_REPLY("log_likelihood_terms", KG_F_OBJECT), .type = &terms_type, .help = "Its parts."},    \
    {KG_REPLY("coupled", KG_F_MAP), .schema = KG_MEASURE_SCHEMA,                                   \
     .help = "The correlation with each output that is modelled jointly."},                        \
    {KG_REPLY("level_correlation", KG_F_MAP), .schema = KG_MATRIX_SCHEMA,                          \
     .help = "By categorical variable, what was learned of how alike its values are."}
/* clang-format on */

static const kg_field query_fields[] = {
    {KG_FIELD("gram", KG_F_FLAG, kg_query, gram), .help = "Adds each output's Gram matrix."},
    {KG_FIELD("held_out", KG_F_FLAG, kg_query, held_out),
     .help = "Adds each result as predicted from the others."},
    {0},
};
const kg_type kg_report_query = {.fields = query_fields};

static const kg_type accuracy_type = {
    "Accuracy",
    (const kg_field[]){
        {KG_REPLY("count", KG_F_INTEGER), .help = "How many results were predicted unseen."},
        MEASURE("mse", "The mean squared error."),
        MEASURE("rmse", "Its root."),
        MEASURE("r2", "1 less the mean squared error over the results' variance."),
        MEASURE("coverage", "The share of results within their 95% bands, noise included."),
        {0},
    },
};

static const kg_type terms_type = {
    "LikelihoodTerms",
    (const kg_field[]){
        MEASURE("data_fit", "-y' K^-1 y / 2."),
        MEASURE("complexity", "-log det K / 2, and the log Jacobian of any transform."),
        MEASURE("constant", "-n log(2 pi) / 2."),
        {0},
    },
};

static const kg_type expert_type = {
    "Expert",
    (const kg_field[]){
        PROCESS_FIELDS,
        {KG_REPLY("trials", KG_F_LIST), .schema = ID_SCHEMA, .help = "The ids of its results."},
        {0},
    },
};

static const kg_type held_out_type = {
    "HeldOut",
    (const kg_field[]){
        {KG_REPLY("id", KG_F_INTEGER), .help = "The trial."},
        {KG_REPLY("value", KG_F_NUMBER), .help = "Its result."},
        MEASURE("mean", "What the other results predict."),
        MEASURE("lower", "The start of the 95% band, noise included."),
        MEASURE("upper", "The end of that band."),
        {0},
    },
};

static const kg_type gram_type = {
    "Gram",
    (const kg_field[]){
        {KG_REPLY("trials", KG_F_LIST), .schema = ID_SCHEMA, .help = "The id of each row."},
        {KG_REPLY("without_noise", KG_F_ANY), .schema = KG_MATRIX_SCHEMA,
         .help = "The kernel between the results."},
        {KG_REPLY("with_noise", KG_F_ANY), .schema = KG_MATRIX_SCHEMA,
         .help = "The same, with each result's noise on the diagonal."},
        {0},
    },
};

const kg_type kg_report_type = {
    "Report",
    (const kg_field[]){
        {KG_REPLY("results", KG_F_INTEGER), .help = "How many results the output has."},
        {KG_REPLY("approximation", KG_F_TEXT), .nullable = true,
         .help = "\"local\" if they are too many for one exact model; otherwise null."},
        PROCESS_FIELDS,
        MEASURE("band_factor",
                "What deviations are multiplied by, to allow for the fit's own doubt."),
        {KG_REPLY("leave_one_out", KG_F_OBJECT), .type = &accuracy_type,
         .help = "How well each result is predicted from the others."},
        {KG_REPLY("importance", KG_F_MAP), .schema = KG_MEASURE_SCHEMA,
         .help = "Each variable's share in the variation of the mean."},
        {KG_REPLY("experts", KG_F_LIST), .type = &expert_type,
         .help = "The largest first, whose settings the report repeats."},
        {KG_REPLY("outliers", KG_F_LIST), .schema = ID_SCHEMA,
         .help = "The ids of results that look mislabelled, and get no weight."},
        {.name = "held_out", .kind = KG_F_LIST, .type = &held_out_type, .help = "If asked for."},
        {.name = "gram", .kind = KG_F_OBJECT, .type = &gram_type, .help = "If asked for."},
        {.name = "test",
         .kind = KG_F_OBJECT,
         .type = &accuracy_type,
         .help = "How well the test records are predicted."},
        {.name = "generalization_error",
         .kind = KG_F_NUMBER,
         .help = "The mean squared error on the test records."},
        {0},
    },
};

const kg_type kg_reports_type = {
    "Reports",
    (const kg_field[]){
        {KG_REPLY("outputs", KG_F_MAP), .type = &kg_report_type,
         .help = "By output that has results."},
        {0},
    },
};

static void put_flag(kg_text *out, const char *key, bool value)
{
    kg_json_key(out, key);
    kg_put(out, value ? "true" : "false");
}

static void put_ids(kg_text *out, const char *key, const int64_t *ids, kg_trial_set set)
{
    kg_json_key(out, key);
    kg_put_char(out, '[');
    for (size_t i = 0; i < set.count; i++) {
        kg_json_item(out);
        kg_put_integer(out, ids[set.trials[i]]);
    }
    kg_put_char(out, ']');
}

static void put_accuracy(kg_text *out, const char *key, const kg_accuracy *accuracy)
{
    kg_json_key(out, key);
    kg_put_char(out, '{');
    kg_json_put_integer(out, "count", (int64_t)accuracy->count);
    kg_json_put_number(out, "mse", accuracy->mean_square);
    kg_json_put_number(out, "rmse", sqrt(accuracy->mean_square));
    kg_json_put_number(out, "r2", accuracy->explained);
    kg_json_put_number(out, "coverage", accuracy->coverage);
    kg_put_char(out, '}');
}

/* Summed over some experts, which share no result. */
static void put_likelihood(kg_text *out, size_t count, const kg_expert_report *experts)
{
    double data_fit = 0, complexity = 0, constant = 0;
    for (size_t k = 0; k < count; k++) {
        data_fit += experts[k].data_fit;
        complexity += experts[k].complexity;
        constant += experts[k].constant;
    }
    kg_json_put_number(out, "log_likelihood", data_fit + complexity + constant);
    kg_json_key(out, "log_likelihood_terms");
    kg_put_char(out, '{');
    kg_json_put_number(out, "data_fit", data_fit);
    kg_json_put_number(out, "complexity", complexity);
    kg_json_put_number(out, "constant", constant);
    kg_put_char(out, '}');
}

static void put_process(kg_text *out, const kg_spec *spec, const kg_expert_report *expert)
{
    kg_json_put_string(out, "kernel", expert->kernel);
    kg_json_put_string(out, "mean", expert->mean);
    kg_json_put_string(out, "transform", expert->transform);
    kg_json_put_string(out, "categorical", expert->categorical);
    put_flag(out, "ard", expert->ard);
    put_flag(out, "log_inputs", expert->log_inputs);
    put_flag(out, "full_metric", expert->full_metric);
    put_flag(out, "additive", expert->additive);
    kg_json_key(out, "length_scale");
    kg_named_numbers_encode(out, &spec->variables, expert->length_scales);
    kg_json_key(out, "log_offset");
    kg_named_numbers_encode(out, &spec->variables, expert->log_offsets);
    kg_json_put_number(out, "signal_variance", expert->signal_variance);
    kg_json_put_number(out, "noise_variance", expert->noise_variance);
    kg_json_put_number(out, "jitter", expert->jitter);
    kg_json_key(out, "coupled");
    kg_named_numbers_encode(out, &spec->outputs, expert->coupling);
    kg_json_key(out, "level_correlation");
    kg_put_char(out, '{');
    for (size_t v = 0; v < spec->variables.count; v++) {
        if (!expert->level_correlations[v])
            continue;
        kg_json_key(out, spec->variables.names[v]);
        kg_matrix_encode(out, spec->problem.space.variables[v].level_count,
                         expert->level_correlations[v], NULL);
    }
    kg_put_char(out, '}');
}

static void put_experts(kg_text *out, const kg_spec *spec, const int64_t *ids,
                        const kg_report *report)
{
    kg_json_key(out, "experts");
    kg_put_char(out, '[');
    for (size_t k = 0; k < report->expert_count; k++) {
        kg_json_item(out);
        kg_put_char(out, '{');
        put_process(out, spec, &report->experts[k]);
        put_likelihood(out, 1, &report->experts[k]);
        put_ids(out, "trials", ids, report->experts[k].results);
        kg_put_char(out, '}');
    }
    kg_put_char(out, ']');
}

static void put_held_out(kg_text *out, const int64_t *ids, const kg_report *report)
{
    kg_json_key(out, "held_out");
    kg_put_char(out, '[');
    for (size_t i = 0; i < report->leave_one_out.count; i++) {
        const kg_held_out *held_out = &report->held_out[i];
        kg_json_item(out);
        kg_put_char(out, '{');
        kg_json_put_integer(out, "id", ids[held_out->trial]);
        kg_json_put_number(out, "value", held_out->result);
        kg_json_put_number(out, "mean", held_out->estimate.mean);
        kg_json_put_number(out, "lower", held_out->estimate.lower);
        kg_json_put_number(out, "upper", held_out->estimate.upper);
        kg_put_char(out, '}');
    }
    kg_put_char(out, ']');
}

static void put_gram(kg_text *out, const int64_t *ids, const kg_gram *gram)
{
    kg_json_key(out, "gram");
    kg_put_char(out, '{');
    put_ids(out, "trials", ids, gram->results);
    kg_json_key(out, "without_noise");
    kg_matrix_encode(out, gram->results.count, gram->matrix, NULL);
    kg_json_key(out, "with_noise");
    kg_matrix_encode(out, gram->results.count, gram->matrix, gram->noise);
    kg_put_char(out, '}');
}

static void put_report(kg_text *out, const kg_spec *spec, const kg_findings *findings,
                       size_t output)
{
    const kg_report *report = &findings->reports[output];
    kg_put_char(out, '{');
    kg_json_put_integer(out, "results", (int64_t)report->result_count);
    kg_json_put_string(out, "approximation", report->local ? "local" : NULL);
    put_process(out, spec, &report->experts[0]);
    put_likelihood(out, report->expert_count, report->experts);
    kg_json_put_number(out, "band_factor", report->band_factor);
    put_accuracy(out, "leave_one_out", &report->leave_one_out);
    kg_json_key(out, "importance");
    kg_named_numbers_encode(out, &spec->variables, report->importance);
    put_experts(out, spec, findings->ids, report);
    put_ids(out, "outliers", findings->ids, report->outliers);
    if (findings->with_held_out)
        put_held_out(out, findings->ids, report);
    if (findings->grams)
        put_gram(out, findings->ids, &findings->grams[output]);
    if (findings->tests) {
        put_accuracy(out, "test", &findings->tests[output]);
        kg_json_put_number(out, "generalization_error", findings->tests[output].mean_square);
    }
    kg_put_char(out, '}');
}

void kg_findings_members(kg_text *out, const kg_spec *spec, const kg_findings *findings)
{
    kg_json_key(out, "outputs");
    kg_put_char(out, '{');
    for (size_t o = 0; o < spec->outputs.count; o++) {
        if (!findings->reports[o].result_count)
            continue;
        kg_json_key(out, spec->outputs.names[o]);
        put_report(out, spec, findings, o);
    }
    kg_put_char(out, '}');
}
