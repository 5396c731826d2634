#include "api/compare.h"

#include "api/record.h"
#include "api/settings.h"

#include <string.h>

enum { MOST_COMPARED = 16 };

typedef struct {
    const json_t *models, *points, *test;
} comparison_wire;

const kg_type kg_comparison_type = {
    "Comparison",
    (const kg_field[]){
        {KG_FIELD("models", KG_F_LIST, comparison_wire, models), .min = 1, .max = MOST_COMPARED,
         .type = &kg_model_type,
         .help = "Each laid over the study's; the four kernels by default."},
        {KG_FIELD("points", KG_F_LIST, comparison_wire, points), .max = KG_MOST_PREDICTED,
         .schema = KG_PARAMS_SCHEMA, .help = "Params for each model to predict at."},
        {KG_FIELD("test", KG_F_LIST, comparison_wire, test), .max = KG_MOST_PREDICTED,
         .type = &kg_record_type, .help = "Params and results that no model is fitted to."},
        {0},
    },
};

static const kg_type contender_type = {
    "Contender",
    (const kg_field[]){
        {KG_REPLY("model", KG_F_OBJECT), .type = &kg_model_type, .help = "Its settings."},
        {KG_REPLY("outputs", KG_F_MAP), .type = &kg_report_type,
         .help = "By output that has results."},
        {.name = "predictions",
         .kind = KG_F_LIST,
         .type = &kg_prediction_type,
         .help = "One for each point."},
        {0},
    },
};

const kg_type kg_compared_type = {
    "Compared",
    (const kg_field[]){
        {KG_REPLY("models", KG_F_LIST), .type = &contender_type, .help = "In the order given."},
        {0},
    },
};

static bool decode_test(kg_scope *scope, const kg_spec *spec, const json_t *list, kg_history *test)
{
    const size_t count = json_array_size(list), variables = spec->variables.count;
    kg_trial *trials = KG_NEW(&scope->arena, kg_trial, count);
    double *points = kg_doubles(&scope->arena, count * variables);
    *test = (kg_history){count, trials};
    for (size_t t = 0; t < count; t++) {
        const kg_path *at = KG_AT_ITEM(KG_AT(NULL, "test"), t);
        kg_record record;
        if (!kg_record_decode(scope, spec, &kg_record_type, json_array_get(list, t), at, &record))
            return false;
        double *point =
            memcpy(points + t * variables, record.said.point, variables * sizeof *point);
        if (!kg_point_complete(scope, spec, KG_AT(at, "params"), point))
            return false;
        const bool failed = record.diverged || record.said.status == KG_STATUS_FAILED;
        if (!failed && !kg_trial_has_results(spec, &record.said))
            return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, "results"),
                             "a test record needs a result to compare the prediction with");
        trials[t] =
            (kg_trial){failed ? KG_FAILED : KG_COMPLETED, point, .results = record.said.results};
    }
    return true;
}

static const json_t *every_kernel(void)
{
    json_t *models = json_array();
    for (const char *const *name = kg_kernel_names + 1; *name; name++)
        json_array_append_new(models, json_pack("{s:s}", "kernel", *name));
    return models;
}

bool kg_comparison_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                          kg_comparison *comparison)
{
    comparison_wire wire = {0};
    json_t *json;
    if (!kg_body_json(scope, body, &kg_comparison_type, &json) ||
        !kg_decode(scope, &kg_comparison_type, json, NULL, &wire))
        return false;
    *comparison = (kg_comparison){
        .models = wire.models ? wire.models : every_kernel(),
        .by_default = !wire.models,
        .question.count = json_array_size(wire.points),
    };
    /* A slip in the last settings should not cost the fits of all the others. */
    for (size_t m = 0; m < json_array_size(wire.models); m++) {
        kg_problem problem;
        if (!kg_model_override(scope, spec, json_array_get(wire.models, m),
                               KG_AT_ITEM(KG_AT(NULL, "models"), m), &problem))
            return false;
    }
    return kg_points_decode(scope, spec, wire.points, KG_AT(NULL, "points"),
                            &comparison->question.points) &&
           decode_test(scope, spec, wire.test, &comparison->test);
}

void kg_contender_encode(kg_text *out, const kg_spec *spec, const json_t *model,
                         const kg_findings *findings, const kg_question *question,
                         const kg_predictions *predictions)
{
    kg_put_char(out, '{');
    kg_json_key(out, "model");
    kg_json_value(out, model);
    kg_findings_members(out, spec, findings);
    if (question->count)
        kg_predictions_members(out, spec, question, predictions);
    kg_put_char(out, '}');
}
