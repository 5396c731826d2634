#include "api/spec.h"

#include "api/number.h"
#include "api/settings.h"
#include "api/spec_parts.h"

#include <math.h>

enum { MOST_KNOWN_CONSTRAINTS = 10000 };

typedef struct {
    const char *name;
    kg_role goal;
    double min, max, equals, tolerance;
    const json_t *model;
} output_wire;

#define OUTPUT_FIELDS                                                               \
    {KG_FIELD("name", KG_F_TEXT, output_wire, name), .required = true,              \
     .help = "Any text, unique in the study when case is ignored."},                \
    {                                                                               \
        KG_FIELD("model", KG_F_OBJECT, output_wire, model),                         \
            .type = &kg_model_type, .help = "Overrides the study's model settings." \
    }

static const char *const goal_names[] = {"minimize", "maximize", NULL};

static const kg_type objective_type = {
    "Objective",
    (const kg_field[]){
        OUTPUT_FIELDS,
        {KG_FIELD("goal", KG_F_CHOICE, output_wire, goal), .required = true, .choices = goal_names,
         .help = "Either minimize or maximize."},
        {0},
    },
};

static const kg_type constraint_type = {
    "Constraint",
    (const kg_field[]){
        OUTPUT_FIELDS,
        {KG_FIELD("min", KG_F_NUMBER, output_wire, min), .help = "The least feasible result."},
        {KG_FIELD("max", KG_F_NUMBER, output_wire, max), .help = "The greatest feasible result."},
        {KG_FIELD("equals", KG_F_NUMBER, output_wire, equals), .help = "The result to hit."},
        {KG_FIELD("tolerance", KG_F_NUMBER, output_wire, tolerance), .positive = true,
         .help = "How far from `equals` a result may be."},
        {0},
    },
};

static const kg_type output_type = {"Output", (const kg_field[]){OUTPUT_FIELDS, {0}}};

enum { OBJECTIVES, CONSTRAINTS, PLAIN_OUTPUTS, OUTPUT_LISTS };
const char *const kg_output_lists[] = {"objectives", "constraints", "outputs", NULL};
static const kg_type *const output_types[] = {&objective_type, &constraint_type, &output_type};

typedef struct {
    kg_spec spec;
    int64_t seed;
    const json_t *variables, *outputs[OUTPUT_LISTS], *linears, *exclusions, *search, *model;
} spec_wire;

const kg_type kg_spec_type = {
    "Spec",
    (const kg_field[]){
        {KG_FIELD("variables", KG_F_LIST, spec_wire, variables), .required = true, .min = 1,
         .max = KG_MOST_VARIABLES, .type = &kg_variable_type_fields,
         .help = "A list of what can be set, such as {\"name\": \"x\", \"type\": \"float\", "
                 "\"min\": 0, \"max\": 1}."},
        {KG_FIELD("objectives", KG_F_LIST, spec_wire, outputs[OBJECTIVES]), .type = &objective_type,
         .help = "What to optimize. Several make a Pareto search, and none builds a surrogate."},
        {KG_FIELD("constraints", KG_F_LIST, spec_wire, outputs[CONSTRAINTS]),
         .type = &constraint_type, .help = "Limits on measured outputs."},
        {KG_FIELD("outputs", KG_F_LIST, spec_wire, outputs[PLAIN_OUTPUTS]), .type = &output_type,
         .help = "Outputs that are modelled, but neither optimized nor constrained."},
        {KG_FIELD("linear_constraints", KG_F_LIST, spec_wire, linears), .type = &kg_linear_type,
         .max = MOST_KNOWN_CONSTRAINTS, .help = "Limits on weighted sums of variables."},
        {KG_FIELD("exclude", KG_F_LIST, spec_wire, exclusions), .max = MOST_KNOWN_CONSTRAINTS,
         .schema = KG_MAP_SCHEMA(KG_CONDITION_SCHEMA), .help = "Combinations never to ask."},
        {KG_FIELD("seed", KG_F_INTEGER, spec_wire, seed), .help = "Drawn and stored if absent."},
        {KG_FIELD("budget", KG_F_COUNT, spec_wire, spec.budget), .min = 1, .max = KG_LARGEST_WHOLE,
         .help = "Asks stop at this many pending, completed and failed trials."},
        {KG_FIELD("max_pending", KG_F_COUNT, spec_wire, spec.max_pending), .min = 1,
         .max = KG_LARGEST_WHOLE, .help = "Asks wait while this many trials are pending."},
        {KG_FIELD("lease_seconds", KG_F_NUMBER, spec_wire, spec.lease_seconds), .positive = true,
         .help = "An asked trial expires after this long without a result or a heartbeat."},
        {KG_FIELD("search", KG_F_OBJECT, spec_wire, search), .type = &kg_search_type,
         .help = "How points are chosen."},
        {KG_FIELD("model", KG_F_OBJECT, spec_wire, model), .type = &kg_model_type,
         .help = "How outputs are modelled."},
        {0},
    },
};

bool kg_spec_claim_name(kg_scope *scope, kg_spec *spec, kg_names *names, const char *name,
                        const kg_path *at)
{
    static const char *const reserved[] = {"id", "status", "worker", "key", "note", NULL};
    kg_arena *arena = &scope->arena;
    if (kg_is_blank(name))
        return KG_REFUSE(scope, KG_FAULT_INVALID, at, "a name must not be blank");
    if (kg_word_index(reserved, kg_fold(arena, name)) >= 0)
        return KG_REFUSE(scope, KG_FAULT_INVALID, at,
                         "\"%.80s\" is reserved for a trial's own column; choose another name",
                         name);
    if (kg_names_match(arena, &spec->variables, name) != KG_NOWHERE ||
        !kg_names_add(arena, names, name))
        return KG_REFUSE(scope, KG_FAULT_INVALID, at,
                         "\"%.80s\" is used twice; names must be unique when case is ignored",
                         name);
    return true;
}

bool kg_limits_decode(kg_scope *scope, double min, double max, double equals, const kg_path *at,
                      double *lower, double *upper)
{
    const bool bounded = !isnan(min) || !isnan(max);
    if (bounded == !isnan(equals))
        return KG_REFUSE(scope, KG_FAULT_INVALID, at, "give min, max or both, or else equals");
    if (min > max)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "min"),
                         "min (%s) must not be above max (%s)", kg_number_text(min).text,
                         kg_number_text(max).text);
    *lower = bounded ? fmax(min, -INFINITY) : equals;
    *upper = bounded ? fmin(max, INFINITY) : equals;
    return true;
}

static bool decode_constraint(kg_scope *scope, const output_wire *wire, const kg_path *at,
                              kg_output *output)
{
    if (!kg_limits_decode(scope, wire->min, wire->max, wire->equals, at, &output->lower,
                          &output->upper))
        return false;
    if (isnan(wire->equals) && wire->tolerance != 0)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "tolerance"),
                         "a tolerance goes with equals; widen min and max instead");
    if (output->lower == output->upper && wire->tolerance == 0)
        return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, "tolerance"),
                         "no measurement hits a value exactly; give equals and a tolerance");
    output->role = isnan(wire->equals) ? KG_INEQUALITY : KG_EQUALITY;
    output->lower -= wire->tolerance;
    output->upper += wire->tolerance;
    return true;
}

static bool decode_output(kg_scope *scope, size_t list, const json_t *json, const kg_path *at,
                          kg_spec *spec, kg_output *output)
{
    output_wire wire = {.goal = KG_MODELLED, .min = NAN, .max = NAN, .equals = NAN};
    if (!kg_decode(scope, output_types[list], json, at, &wire) ||
        !kg_spec_claim_name(scope, spec, &spec->outputs, wire.name, KG_AT(at, "name")))
        return false;
    *output =
        (kg_output){.name = wire.name, .role = wire.goal, .lower = -INFINITY, .upper = INFINITY};
    return list != CONSTRAINTS || decode_constraint(scope, &wire, at, output);
}

static bool decode_own_model(kg_scope *scope, size_t list, const json_t *json, const kg_path *at,
                             kg_spec *spec, kg_output *output)
{
    (void)list;
    const json_t *model = json_object_get(json, "model");
    return !kg_is_given(model) ||
           kg_model_apply_own(scope, spec, model, KG_AT(at, "model"), output);
}

typedef bool output_step(kg_scope *scope, size_t list, const json_t *json, const kg_path *at,
                         kg_spec *spec, kg_output *output);

static bool each_output(kg_scope *scope, spec_wire *wire, output_step *step, kg_output *outputs)
{
    for (size_t list = 0; list < OUTPUT_LISTS; list++)
        for (size_t i = 0; i < json_array_size(wire->outputs[list]); i++)
            if (!step(scope, list, json_array_get(wire->outputs[list], i),
                      KG_AT_ITEM(KG_AT(NULL, kg_output_lists[list]), i), &wire->spec, outputs++))
                return false;
    return true;
}

static bool decode_outputs(kg_scope *scope, spec_wire *wire)
{
    size_t count = 0;
    for (size_t list = 0; list < OUTPUT_LISTS; list++)
        count += json_array_size(wire->outputs[list]);
    if (count == 0)
        return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(NULL, "objectives"),
                         "a study needs at least one output, such as the objective "
                         "{\"name\": \"y\", \"goal\": \"minimize\"}");
    if (count > KG_MOST_OUTPUTS)
        return KG_REFUSE(scope, KG_FAULT_LIMIT, NULL, "the limit is %d outputs, but this has %zu",
                         KG_MOST_OUTPUTS, count);

    kg_spec *spec = &wire->spec;
    kg_output *outputs = KG_NEW(&scope->arena, kg_output, count);
    spec->outputs = kg_names_make(&scope->arena, count);
    spec->problem.output_count = count;
    spec->problem.outputs = outputs;
    return each_output(scope, wire, decode_output, outputs) &&
           kg_model_apply(scope, spec, wire->model, KG_AT(NULL, "model"), outputs) &&
           each_output(scope, wire, decode_own_model, outputs);
}

/* Levels are indexed by their spellings, which takes several times the memory of their JSON. */
static bool afford_levels(kg_scope *scope, const json_t *variables)
{
    enum { BYTES_PER_LEVEL = 450 };
    size_t levels = 0;
    for (size_t v = 0; v < json_array_size(variables); v++)
        levels += json_array_size(json_object_get(json_array_get(variables, v), "values"));
    return kg_afford(scope, levels * BYTES_PER_LEVEL, "a spec with so many levels");
}

bool kg_spec_decode(kg_scope *scope, const json_t *json, kg_spec *spec)
{
    spec_wire wire = {.spec.json = json};
    kg_problem *problem = &wire.spec.problem;
    kg_error error;
    if (!kg_decode(scope, &kg_spec_type, json, NULL, &wire) ||
        !afford_levels(scope, wire.variables) ||
        !kg_variables_decode(scope, wire.variables, &wire.spec) || !decode_outputs(scope, &wire) ||
        !kg_linears_decode(scope, wire.linears, &wire.spec) ||
        !kg_exclusions_decode(scope, wire.exclusions, &wire.spec) ||
        !kg_decode(scope, &kg_search_type, wire.search, KG_AT(NULL, "search"), &problem->search))
        return false;
    problem->seed = (uint64_t)wire.seed;
    *spec = wire.spec;
    return kg_accept(scope, kg_problem_check(problem, &error), &error, NULL);
}

bool kg_spec_check(kg_scope *scope, const kg_spec *spec)
{
    kg_error error;
    return kg_accept(scope, kg_space_check(&scope->arena, &spec->problem.space, &error), &error,
                     NULL);
}
