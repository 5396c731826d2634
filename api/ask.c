#include "api/ask.h"

#include <math.h>

enum { MOST_PER_ASK = 1000, MOST_CANDIDATES = 100000 };

typedef struct {
    kg_ask ask;
    const json_t *fixed, *shared, *candidates;
} ask_wire;

const kg_type kg_ask_type = {
    "Ask",
    (const kg_field[]){
        {KG_FIELD("count", KG_F_COUNT, ask_wire, ask.request.count), .min = 1, .max = MOST_PER_ASK,
         .help = "How many trials; 1 by default. Fewer come back if no more are left."},
        {KG_FIELD("worker", KG_F_TEXT, ask_wire, ask.worker), .min = 1, .max = KG_LONGEST_LABEL,
         .help = "A label for who runs them."},
        {KG_FIELD("lease_seconds", KG_F_NUMBER, ask_wire, ask.lease_seconds), .positive = true,
         .help = "Overrides the study's lease."},
        {KG_FIELD("key", KG_F_TEXT, ask_wire, ask.key), .min = 1, .max = KG_LONGEST_LABEL,
         .help = "The same key always gets the same trials, so a retry is safe."},
        {KG_FIELD("fixed", KG_F_MAP, ask_wire, fixed), .schema = KG_VALUE_SCHEMA,
         .help = "Values that some variables must take."},
        {KG_FIELD("shared", KG_F_LIST, ask_wire, shared), .schema = KG_TEXT_SCHEMA,
         .help = "Variables that take one value across the batch."},
        {KG_FIELD("candidates", KG_F_LIST, ask_wire, candidates), .min = 1, .max = MOST_CANDIDATES,
         .schema = KG_PARAMS_SCHEMA, .help = "The params to choose from."},
        {0},
    },
};

const kg_type kg_answer_type = {
    "Answer",
    (const kg_field[]){
        {KG_REPLY("trials", KG_F_LIST), .min = 1, .type = &kg_trial_type, .help = "What to run."},
        {KG_REPLY("revision", KG_F_INTEGER), .help = "The study's revision."},
        {0},
    },
};

const kg_type kg_heartbeat_type = {
    "Heartbeat",
    (const kg_field[]){
        {.name = "lease_seconds",
         .kind = KG_F_NUMBER,
         .positive = true,
         .help = "A new length for the lease."},
        {0},
    },
};

static bool can_be_asked(const kg_variable *variable, double natural)
{
    if (kg_has_levels(variable))
        return natural == trunc(natural) && natural >= 0 && natural < (double)variable->level_count;
    return natural >= variable->min && natural <= variable->max;
}

static bool decode_fixed(kg_scope *scope, const kg_spec *spec, const json_t *json,
                         kg_request *request)
{
    const kg_path *at = KG_AT(NULL, "fixed");
    double *fixed = kg_nans(&scope->arena, spec->variables.count);
    request->fixed = fixed;
    if (!kg_params_overlay(scope, spec, json, at, fixed))
        return false;
    for (size_t v = 0; v < spec->variables.count; v++)
        if (!isnan(fixed[v]) && !can_be_asked(&spec->problem.space.variables[v], fixed[v]))
            return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, spec->variables.names[v]),
                             "this is outside the variable's bounds or values; PATCH the study to "
                             "widen them");
    return true;
}

static bool decode_shared(kg_scope *scope, const kg_spec *spec, const json_t *names,
                          kg_request *request)
{
    bool *shared = KG_NEW(&scope->arena, bool, spec->variables.count);
    request->shared = shared;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        const kg_path *at = KG_AT_ITEM(KG_AT(NULL, "shared"), i);
        size_t v;
        if (!json_is_string(name))
            return kg_expected(scope, "the name of a variable", name, at);
        if (!kg_names_require(scope, &spec->variables, "a variable", json_string_value(name), at,
                              &v))
            return false;
        shared[v] = true;
    }
    return true;
}

bool kg_ask_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body, kg_ask *ask)
{
    ask_wire wire = {.ask = {.request.count = 1, .lease_seconds = spec->lease_seconds}};
    json_t *json;
    if (!kg_body_json(scope, body, &kg_ask_type, &json) ||
        !kg_decode(scope, &kg_ask_type, json, NULL, &wire))
        return false;
    *ask = wire.ask;
    ask->request.candidate_count = json_array_size(wire.candidates);
    return (!wire.fixed || decode_fixed(scope, spec, wire.fixed, &ask->request)) &&
           (!wire.shared || decode_shared(scope, spec, wire.shared, &ask->request)) &&
           (!wire.candidates ||
            kg_points_decode(scope, spec, wire.candidates, KG_AT(NULL, "candidates"),
                             &ask->request.candidates));
}

void kg_answer_encode(kg_text *out, const kg_spec *spec, const kg_answer *answer)
{
    kg_trials_encode(out, spec, &answer->trials);
    kg_json_put_integer(out, "revision", answer->revision);
    kg_put_char(out, '}');
}

bool kg_heartbeat_decode(kg_scope *scope, const kg_body *body, double *lease_seconds)
{
    json_t *json;
    *lease_seconds = 0;
    return kg_body_json(scope, body, &kg_heartbeat_type, &json) &&
           kg_decode(scope, &kg_heartbeat_type, json, NULL, lease_seconds);
}
