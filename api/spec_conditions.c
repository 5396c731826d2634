/* What a spec says in advance about where points may be: conditions and linear constraints. */
#include "api/params.h"
#include "api/spec_parts.h"

#include <math.h>

static bool decode_match(kg_scope *scope, const kg_spec *spec, const char *name, const json_t *json,
                         const kg_path *at, kg_match *match)
{
    if (!kg_names_require(scope, &spec->variables, "a variable", name, at, &match->variable))
        return false;
    if (isinf(kg_variable_size(&spec->problem.space.variables[match->variable])))
        return KG_REFUSE(scope, KG_FAULT_INVALID, at,
                         "\"%.80s\" is continuous, so it never takes an exact value; give it a "
                         "step, or use a linear constraint",
                         name);
    const bool listed = json_is_array(json);
    match->count = listed ? json_array_size(json) : 1;
    if (match->count == 0)
        return KG_REFUSE(scope, KG_FAULT_INVALID, at, "list at least one value");
    double *values = kg_doubles(&scope->arena, match->count);
    match->values = values;
    for (size_t i = 0; i < match->count; i++)
        if (!kg_value_decode(scope, spec, match->variable, listed ? json_array_get(json, i) : json,
                             listed ? KG_AT_ITEM(at, i) : at, &values[i]))
            return false;
    return true;
}

static bool decode_condition(kg_scope *scope, const kg_spec *spec, const json_t *json,
                             const kg_path *at, kg_condition *condition)
{
    kg_match *matches = KG_NEW(&scope->arena, kg_match, json_object_size(json));
    *condition = (kg_condition){.matches = matches};
    const char *name;
    json_t *values;
    json_object_foreach ((json_t *)json, name, values)
        if (!decode_match(scope, spec, name, values, KG_AT(at, name), &matches[condition->count++]))
            return false;
    return true;
}

typedef enum { UNSEEN, ON_PATH, CLEARED } visit;

static bool leads_to_cycle(const kg_variable *variables, size_t v, visit *visits)
{
    if (visits[v] != UNSEEN)
        return visits[v] == ON_PATH;
    visits[v] = ON_PATH;
    for (size_t m = 0; m < variables[v].when.count; m++)
        if (leads_to_cycle(variables, variables[v].when.matches[m].variable, visits))
            return true;
    visits[v] = CLEARED;
    return false;
}

bool kg_whens_decode(kg_scope *scope, const json_t *list, const kg_spec *spec,
                     kg_variable *variables)
{
    const size_t count = json_array_size(list);
    const kg_path *at = KG_AT(NULL, "variables");
    for (size_t v = 0; v < count; v++)
        if (!decode_condition(scope, spec, json_object_get(json_array_get(list, v), "when"),
                              KG_AT(KG_AT_ITEM(at, v), "when"), &variables[v].when))
            return false;
    visit *visits = KG_NEW(&scope->arena, visit, count);
    for (size_t v = 0; v < count; v++)
        if (leads_to_cycle(variables, v, visits))
            return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(KG_AT_ITEM(at, v), "when"),
                             "the conditions form a cycle, so a variable would depend on itself");
    return true;
}

bool kg_exclusions_decode(kg_scope *scope, const json_t *list, kg_spec *spec)
{
    kg_space *space = &spec->problem.space;
    space->exclusion_count = json_array_size(list);
    kg_condition *exclusions = KG_NEW(&scope->arena, kg_condition, space->exclusion_count);
    space->exclusions = exclusions;
    for (size_t e = 0; e < space->exclusion_count; e++) {
        const json_t *json = json_array_get(list, e);
        const kg_path *at = KG_AT_ITEM(KG_AT(NULL, "exclude"), e);
        if (json_object_size(json) == 0)
            return kg_expected(scope, "an object that maps variables to values", json, at);
        if (!decode_condition(scope, spec, json, at, &exclusions[e]))
            return false;
    }
    return true;
}

typedef struct {
    const json_t *weights;
    double min, max, equals;
} linear_wire;

const kg_type kg_linear_type = {
    "LinearConstraint",
    (const kg_field[]){
        {KG_FIELD("weights", KG_F_MAP, linear_wire, weights), .required = true,
         .schema = KG_NUMBER_SCHEMA, .help = "The weight of each variable in the sum."},
        {KG_FIELD("min", KG_F_NUMBER, linear_wire, min), .help = "The least sum."},
        {KG_FIELD("max", KG_F_NUMBER, linear_wire, max), .help = "The greatest sum."},
        {KG_FIELD("equals", KG_F_NUMBER, linear_wire, equals), .help = "The exact sum."},
        {0},
    },
};

static bool decode_weights(kg_scope *scope, const kg_spec *spec, const json_t *json,
                           const kg_path *at, double *weights)
{
    bool any = false;
    const char *name;
    json_t *weight;
    json_object_foreach ((json_t *)json, name, weight) {
        const kg_path *here = KG_AT(at, name);
        size_t v;
        if (!kg_names_require(scope, &spec->variables, "a variable", name, here, &v) ||
            !kg_decode_number(scope, weight, here, &weights[v]))
            return false;
        const kg_variable *variable = &spec->problem.space.variables[v];
        if (kg_has_levels(variable) && !variable->level_numbers)
            return KG_REFUSE(scope, KG_FAULT_INVALID, here,
                             "the values of \"%.80s\" are not numbers, so they have no sum; use "
                             "\"exclude\" instead",
                             name);
        any = any || weights[v] != 0;
    }
    return any ||
           KG_REFUSE(scope, KG_FAULT_INVALID, at, "give some variable a weight other than 0");
}

bool kg_linears_decode(kg_scope *scope, const json_t *list, kg_spec *spec)
{
    kg_space *space = &spec->problem.space;
    space->linear_count = json_array_size(list);
    kg_linear *linears = KG_NEW(&scope->arena, kg_linear, space->linear_count);
    space->linears = linears;
    for (size_t l = 0; l < space->linear_count; l++) {
        const kg_path *at = KG_AT_ITEM(KG_AT(NULL, "linear_constraints"), l);
        linear_wire wire = {.min = NAN, .max = NAN, .equals = NAN};
        double *weights = kg_zeros(&scope->arena, space->count);
        linears[l].weights = weights;
        if (!kg_decode(scope, &kg_linear_type, json_array_get(list, l), at, &wire) ||
            !decode_weights(scope, spec, wire.weights, KG_AT(at, "weights"), weights) ||
            !kg_limits_decode(scope, wire.min, wire.max, wire.equals, at, &linears[l].lower,
                              &linears[l].upper))
            return false;
    }
    return true;
}
