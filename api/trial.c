#include "api/trial.h"

#include <math.h>
#include <string.h>

const char *const kg_status_names[] = {"pending", "completed", "failed",
                                       "expired", "cancelled", NULL};
const char *const kg_origin_names[] = {"initial", "global", "local", "fallback", "user", NULL};

const kg_type kg_estimate_type = {
    "Estimate",
    (const kg_field[]){
        KG_ESTIMATE_FIELDS,
        {0},
    },
};

#define OUTCOME_FIELDS                                                                            \
    {KG_REPLY("status", KG_F_CHOICE), .choices = kg_status_names, .help = "How far it has got."}, \
        {KG_REPLY("params", KG_F_MAP), .schema = KG_VALUE_SCHEMA,                                 \
         .help = "The value of each active variable, as it was run."},                            \
        {KG_REPLY("results", KG_F_MAP), .nullable = true, .schema = KG_MEASURE_SCHEMA,            \
         .help = "Each output, or null where it was not measured."},                              \
        {KG_REPLY("errors", KG_F_MAP), .nullable = true, .schema = KG_MEASURE_SCHEMA,             \
         .help = "Standard errors, by output."},                                                  \
        {KG_REPLY("gradients", KG_F_MAP), .nullable = true,                                       \
         .schema = KG_MAP_SCHEMA(KG_NUMBER_SCHEMA), .help = "By output, then by variable."},      \
        {KG_REPLY("note", KG_F_TEXT), .nullable = true, .help = "A remark."},                     \
    {                                                                                             \
        KG_REPLY("extra", KG_F_ANY), .schema = "{}", .help = "Whatever else was told."            \
    }

static const kg_type version_type = {
    "EarlierValues",
    (const kg_field[]){
        {KG_REPLY("replaced_at", KG_F_TIME), .help = "When these values were replaced."},
        OUTCOME_FIELDS,
        {0},
    },
};

const kg_type kg_trial_type = {
    "Trial",
    (const kg_field[]){
        {KG_REPLY("id", KG_F_INTEGER), .help = "Never repeats under one study name."},
        OUTCOME_FIELDS,
        {KG_REPLY("feasible", KG_F_FLAG), .nullable = true,
         .help = "Whether the results meet the constraints; null until that is known."},
        {KG_REPLY("origin", KG_F_CHOICE), .choices = kg_origin_names, .help = "Why this point."},
        {KG_REPLY("asked", KG_F_MAP), .nullable = true, .schema = KG_VALUE_SCHEMA,
         .help = "The params that were asked, if others were run."},
        {KG_REPLY("predicted", KG_F_MAP), .nullable = true, .type = &kg_estimate_type,
         .help = "What the model expected of each output when it was asked."},
        {KG_REPLY("worker", KG_F_TEXT), .nullable = true, .help = "Who ran it."},
        {KG_REPLY("key", KG_F_TEXT), .nullable = true, .help = "Of its ask, or else of its tell."},
        {KG_REPLY("created_at", KG_F_TIME), .help = "When it was asked or first told."},
        {KG_REPLY("completed_at", KG_F_TIME), .nullable = true, .help = "When its outcome came."},
        {KG_REPLY("history", KG_F_LIST), .type = &version_type,
         .help = "What corrections replaced, oldest first."},
        {0},
    },
};

bool kg_trial_has_results(const kg_spec *spec, const kg_trial_row *trial)
{
    return kg_any_number(trial->results, spec->outputs.count);
}

kg_switch kg_trial_feasible(const kg_spec *spec, const kg_trial_row *trial)
{
    if (trial->status != KG_STATUS_COMPLETED)
        return KG_AUTO;
    if (kg_results_feasible(&spec->problem, trial->results))
        return KG_YES;
    for (size_t o = 0; o < spec->outputs.count; o++) {
        const kg_output *output = &spec->problem.outputs[o];
        if (trial->results[o] < output->lower || trial->results[o] > output->upper)
            return KG_NO;
    }
    return KG_AUTO;
}

bool kg_trial_usable(kg_scope *scope, const kg_spec *spec, const kg_trial_row *trial,
                     const kg_path *at)
{
    const kg_trial numbers = {KG_COMPLETED, trial->point, trial->results, trial->errors,
                              trial->gradients};
    kg_error error;
    return trial->status != KG_STATUS_COMPLETED ||
           kg_accept(scope, kg_trial_check(&spec->problem, &numbers, &error), &error, at);
}

static void put_outcome(kg_text *out, const kg_spec *spec, const kg_trial_row *trial)
{
    kg_json_put_string(out, "status", kg_status_names[trial->status]);
    kg_json_key(out, "params");
    kg_params_encode(out, spec, trial->point);
    kg_json_key(out, "results");
    kg_outputs_encode(out, spec, trial->results);
    kg_json_key(out, "errors");
    kg_outputs_encode(out, spec, trial->errors);
    kg_json_key(out, "gradients");
    kg_gradients_encode(out, spec, trial->gradients);
    kg_json_put_string(out, "note", trial->note);
    kg_json_key(out, "extra");
    kg_json_raw(out, trial->extra);
}

const char *kg_trial_archive(kg_arena *arena, const kg_spec *spec, const kg_trial_row *trial,
                             int64_t now)
{
    const char *earlier = trial->history ? trial->history : "[]";
    kg_text out = {.arena = arena};
    kg_put_bytes(&out, earlier, strlen(earlier) - 1); /* reopens the list */
    kg_json_item(&out);
    kg_put_char(&out, '{');
    kg_json_key(&out, "replaced_at");
    kg_json_time(&out, now);
    put_outcome(&out, spec, trial);
    kg_put(&out, "}]");
    return out.bytes;
}

void kg_estimate_members(kg_text *out, const kg_estimate *estimate)
{
    kg_json_put_number(out, "mean", estimate->mean);
    kg_json_put_number(out, "std", estimate->std);
    kg_json_put_number(out, "lower", estimate->lower);
    kg_json_put_number(out, "upper", estimate->upper);
}

static void put_predicted(kg_text *out, const kg_spec *spec, const kg_estimate *predicted)
{
    if (!predicted) {
        kg_put(out, "null");
        return;
    }
    kg_put_char(out, '{');
    for (size_t o = 0; o < spec->outputs.count; o++)
        if (!isnan(predicted[o].mean)) {
            kg_json_key(out, spec->outputs.names[o]);
            kg_put_char(out, '{');
            kg_estimate_members(out, &predicted[o]);
            kg_put_char(out, '}');
        }
    kg_put_char(out, '}');
}

void kg_trial_encode(kg_text *out, const kg_spec *spec, const kg_trial_row *trial)
{
    static const char *const verdicts[] = {
        [KG_AUTO] = "null", [KG_NO] = "false", [KG_YES] = "true"};
    kg_put_char(out, '{');
    kg_json_put_integer(out, "id", trial->id);
    put_outcome(out, spec, trial);
    kg_json_key(out, "feasible");
    kg_put(out, verdicts[kg_trial_feasible(spec, trial)]);
    kg_json_put_string(out, "origin", kg_origin_names[trial->origin]);
    kg_json_key(out, "asked");
    kg_params_encode(out, spec, trial->asked);
    kg_json_key(out, "predicted");
    put_predicted(out, spec, trial->predicted);
    kg_json_put_string(out, "worker", trial->worker);
    kg_json_put_string(out, "key", trial->key);
    kg_json_key(out, "created_at");
    kg_json_time(out, trial->created_at);
    kg_json_key(out, "completed_at");
    kg_json_time(out, trial->completed_at);
    kg_json_key(out, "history");
    kg_put(out, trial->history ? trial->history : "[]");
    kg_put_char(out, '}');
}

static size_t length_of(const char *text)
{
    return text ? strlen(text) : 0;
}

static size_t object_bytes(const kg_names *names)
{
    enum { PER_NUMBER = 28 };
    size_t bytes = 0;
    for (size_t i = 0; i < names->count; i++)
        bytes += strlen(names->names[i]) + PER_NUMBER;
    return bytes;
}

size_t kg_trials_bytes(const kg_spec *spec, const kg_trial_list *trials)
{
    enum { OWN_MEMBERS = 320, PER_ESTIMATE = 5 };
    const size_t params = object_bytes(&spec->variables), results = object_bytes(&spec->outputs);
    size_t bytes = 0;
    for (size_t t = 0; t < trials->count; t++) {
        const kg_trial_row *trial = &trials->rows[t];
        bytes += OWN_MEMBERS + params + results + (trial->asked ? params : 0) +
                 (trial->errors ? results : 0) + (trial->predicted ? PER_ESTIMATE * results : 0) +
                 (trial->gradients ? spec->outputs.count * params + results : 0) +
                 length_of(trial->worker) + length_of(trial->key) + length_of(trial->note) +
                 length_of(trial->extra) + length_of(trial->history);
    }
    return bytes;
}

void kg_trials_encode(kg_text *out, const kg_spec *spec, const kg_trial_list *trials)
{
    kg_text_reserve(out, kg_trials_bytes(spec, trials));
    kg_put(out, "{\"trials\":[");
    for (size_t t = 0; t < trials->count; t++) {
        kg_json_item(out);
        kg_trial_encode(out, spec, &trials->rows[t]);
    }
    kg_put_char(out, ']');
}
