#include "api/number.h"
#include "api/params.h"
#include "api/spec_parts.h"

#include <math.h>

typedef struct {
    const json_t *value;
    double position;
} retired_wire;

static const kg_type retired_type = {
    "RetiredLevel",
    (const kg_field[]){
        {KG_FIELD("value", KG_F_ANY, retired_wire, value), .required = true,
         .schema = KG_VALUE_SCHEMA, .help = "The level."},
        {KG_FIELD("position", KG_F_NUMBER, retired_wire, position),
         .help = "Where an ordinal level lies among the live ones, which are at 0, 1, 2..."},
        {0},
    },
};

typedef struct {
    const char *name;
    kg_variable_type type;
    double min, max, step;
    enum { UNSCALED = -1, LINEAR, LOG } scale;
    const json_t *values, *retired, *when, *target, *costs, *fallback;
} variable_wire;

static const char *const type_names[] = {"float", "int", "ordinal", "categorical", NULL};
static const char *const scale_names[] = {"linear", "log", NULL};

const kg_type kg_variable_type_fields = {
    "Variable",
    (const kg_field[]){
        {KG_FIELD("name", KG_F_TEXT, variable_wire, name), .required = true,
         .help = "Any text, unique in the study when case is ignored."},
        {KG_FIELD("type", KG_F_CHOICE, variable_wire, type), .required = true,
         .choices = type_names, .help = "One of float, int, ordinal and categorical."},
        {KG_FIELD("min", KG_F_NUMBER, variable_wire, min),
         .help = "The least value of a float or an int."},
        {KG_FIELD("max", KG_F_NUMBER, variable_wire, max), .help = "The greatest value."},
        {KG_FIELD("step", KG_F_NUMBER, variable_wire, step), .positive = true,
         .help = "Asks are min plus a whole number of steps."},
        {KG_FIELD("scale", KG_F_CHOICE, variable_wire, scale), .choices = scale_names,
         .help = "On the log scale, each decade gets equal attention."},
        {KG_FIELD("values", KG_F_LIST, variable_wire, values), .min = 1, .max = KG_MOST_LEVELS,
         .schema = KG_VALUE_SCHEMA, .help = "The levels of an ordinal or a categorical."},
        {KG_FIELD("when", KG_F_MAP, variable_wire, when), .schema = KG_CONDITION_SCHEMA,
         .help = "The variable exists only where other variables take these values."},
        {KG_FIELD("target", KG_F_ANY, variable_wire, target), .schema = KG_VALUE_SCHEMA,
         .help = "The level of a fidelity whose results count."},
        {KG_FIELD("costs", KG_F_LIST, variable_wire, costs), .schema = KG_NUMBER_SCHEMA,
         .help = "What a trial costs at each level of a fidelity."},
        {KG_FIELD("default", KG_F_ANY, variable_wire, fallback), .schema = KG_VALUE_SCHEMA,
         .help = "The value that earlier trials had, for a variable that an edit adds."},
        {KG_FIELD("retired", KG_F_LIST, variable_wire, retired), .max = KG_MOST_LEVELS,
         .type = &retired_type, .help = "Levels that edits removed: modelled, but never asked."},
        {0},
    },
};

static bool refuse_stray(kg_scope *scope, const variable_wire *wire, const char *key,
                         const kg_path *at)
{
    return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, key),
                     "a variable of type %s takes no \"%s\"; remove it, or change the type",
                     type_names[wire->type], key);
}

static bool check_range(kg_scope *scope, const variable_wire *wire, const kg_path *at)
{
    if (isnan(wire->min) || isnan(wire->max))
        return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, isnan(wire->min) ? "min" : "max"),
                         "\"%.80s\" needs both min and max", wire->name);
    if (wire->min >= wire->max)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "min"),
                         "min (%s) of \"%.80s\" must be less than its max (%s)",
                         kg_number_text(wire->min).text, wire->name,
                         kg_number_text(wire->max).text);
    if (!isfinite(wire->max - wire->min))
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "max"),
                         "the range is too wide to compute with; narrow it");
    if (wire->scale == LOG && wire->min <= 0)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "min"),
                         "on a log scale min must be above 0");
    /* The slack admits a step of 0.2 from 0.8 to 1, whose difference rounds to just under it. */
    if (wire->step > (wire->max - wire->min) * (1 + 1e-9))
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "step"),
                         "the step is larger than the range, which leaves only min; shrink it");
    if (wire->type == KG_INT &&
        !(kg_is_whole(wire->min) && kg_is_whole(wire->max) && kg_is_whole(wire->step)))
        return KG_REFUSE(scope, KG_FAULT_INVALID, at,
                         "min, max and step of an int must be whole numbers; or make it a float");
    return true;
}

static bool decode_range(kg_scope *scope, const variable_wire *wire, const kg_path *at,
                         kg_variable *variable)
{
    if (wire->values || wire->retired)
        return refuse_stray(scope, wire, wire->values ? "values" : "retired", at);
    if (wire->costs || wire->target)
        return refuse_stray(scope, wire, wire->costs ? "costs" : "target", at);
    variable->min = wire->min;
    variable->max = wire->max;
    variable->step = wire->step;
    variable->log = wire->scale == LOG;
    return check_range(scope, wire, at);
}

static bool add_level(kg_scope *scope, kg_levels *levels, const json_t *value, double natural,
                      const kg_path *at)
{
    const char *text = kg_level_text(&scope->arena, value);
    if (!text || kg_is_blank(text))
        return kg_expected(scope, "a number, a boolean, or a text that is not blank", value, at);
    if (kg_names_find(&levels->texts, text) != KG_NOWHERE)
        return KG_REFUSE(scope, KG_FAULT_INVALID, at, "\"%.80s\" is listed twice; remove one",
                         text);
    levels->values[levels->texts.count] = value;
    levels->naturals[levels->texts.count] = natural;
    (void)kg_names_add(&scope->arena, &levels->texts, text); /* "Co" and "CO" may both be levels */
    return true;
}

static bool add_retired(kg_scope *scope, const variable_wire *wire, const json_t *entry,
                        const kg_path *at, kg_levels *levels)
{
    retired_wire retired = {0};
    if (!kg_decode(scope, &retired_type, entry, at, &retired))
        return false;
    if (wire->type == KG_CATEGORICAL)
        return add_level(scope, levels, retired.value, (double)levels->texts.count, at);
    const size_t count = levels->texts.count;
    const bool follows =
        count == json_array_size(wire->values) || retired.position > levels->naturals[count - 1];
    if (retired.position == trunc(retired.position) || !follows)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "position"),
                         "retired levels need rising positions between whole numbers");
    return add_level(scope, levels, retired.value, retired.position, at);
}

static const double *level_numbers(kg_arena *arena, const kg_levels *levels)
{
    double *numbers = kg_doubles(arena, levels->texts.count);
    for (size_t l = 0; l < levels->texts.count; l++) {
        if (!json_is_number(levels->values[l]))
            return NULL;
        numbers[l] = json_number_value(levels->values[l]);
    }
    return numbers;
}

static bool decode_levels(kg_scope *scope, const variable_wire *wire, const kg_path *at,
                          kg_variable *variable, kg_levels *levels)
{
    if (!isnan(wire->min) || !isnan(wire->max))
        return refuse_stray(scope, wire, isnan(wire->min) ? "max" : "min", at);
    if (wire->step != 0 || wire->scale != UNSCALED)
        return refuse_stray(scope, wire, wire->step != 0 ? "step" : "scale", at);
    if (!wire->values)
        return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, "values"),
                         "\"%.80s\" needs the list of its values", wire->name);

    kg_arena *arena = &scope->arena;
    const size_t live = json_array_size(wire->values), retired = json_array_size(wire->retired);
    *levels = (kg_levels){.texts = kg_names_make(arena, live + retired),
                          .values = KG_NEW(arena, const json_t *, live + retired),
                          .naturals = kg_doubles(arena, live + retired)};
    for (size_t l = 0; l < live; l++)
        if (!add_level(scope, levels, json_array_get(wire->values, l), (double)l,
                       KG_AT_ITEM(KG_AT(at, "values"), l)))
            return false;
    for (size_t l = 0; l < retired; l++)
        if (!add_retired(scope, wire, json_array_get(wire->retired, l),
                         KG_AT_ITEM(KG_AT(at, "retired"), l), levels))
            return false;
    variable->level_count = live;
    variable->retired_count = retired;
    variable->level_numbers = level_numbers(arena, levels);
    return true;
}

static bool decode_fidelity(kg_scope *scope, const variable_wire *wire, const kg_path *at,
                            const kg_levels *levels, kg_variable *variable)
{
    if (!wire->costs && !wire->target)
        return true;
    if (json_array_size(wire->costs) != variable->level_count)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "costs"),
                         "a fidelity needs one cost for each of its %zu values",
                         variable->level_count);
    const char *target = kg_level_text(&scope->arena, wire->target);
    variable->target = target ? kg_names_find(&levels->texts, target) : KG_NOWHERE;
    if (variable->target >= variable->level_count)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "target"),
                         "a fidelity needs a target that is one of its values");
    if (wire->when)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "when"),
                         "every trial has a fidelity, so that cannot be conditional");

    double *costs = kg_doubles(&scope->arena, variable->level_count);
    for (size_t l = 0; l < variable->level_count; l++) {
        const json_t *cost = json_array_get(wire->costs, l);
        costs[l] = json_number_value(cost);
        if (costs[l] <= 0)
            return kg_expected(scope, "a number above 0", cost, KG_AT_ITEM(KG_AT(at, "costs"), l));
    }
    variable->costs = costs;
    return true;
}

static bool decode_variable(kg_scope *scope, const json_t *json, const kg_path *at, kg_spec *spec,
                            kg_variable *variable, kg_levels *levels, double *fallback)
{
    const size_t index = spec->variables.count;
    variable_wire wire = {.min = NAN, .max = NAN, .scale = UNSCALED};
    if (!kg_decode(scope, &kg_variable_type_fields, json, at, &wire) ||
        !kg_spec_claim_name(scope, spec, &spec->variables, wire.name, KG_AT(at, "name")))
        return false;
    variable->type = wire.type;
    if (wire.costs && kg_space_fidelity(&spec->problem.space) < index)
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "costs"),
                         "a study has at most one fidelity; merge them into one variable");
    const bool decoded = kg_has_levels(variable)
                             ? decode_levels(scope, &wire, at, variable, levels) &&
                                   decode_fidelity(scope, &wire, at, levels, variable)
                             : decode_range(scope, &wire, at, variable);
    return decoded && (!wire.fallback || kg_value_decode(scope, spec, index, wire.fallback,
                                                         KG_AT(at, "default"), fallback));
}

bool kg_variables_decode(kg_scope *scope, const json_t *list, kg_spec *spec)
{
    kg_arena *arena = &scope->arena;
    const size_t count = json_array_size(list);
    kg_variable *variables = KG_NEW(arena, kg_variable, count);
    kg_levels *levels = KG_NEW(arena, kg_levels, count);
    double *defaults = kg_nans(arena, count);
    spec->problem.space.count = count;
    spec->problem.space.variables = variables;
    spec->variables = kg_names_make(arena, count);
    spec->levels = levels;
    spec->defaults = defaults;
    for (size_t v = 0; v < count; v++)
        if (!decode_variable(scope, json_array_get(list, v),
                             KG_AT_ITEM(KG_AT(NULL, "variables"), v), spec, &variables[v],
                             &levels[v], &defaults[v]))
            return false;
    return kg_whens_decode(scope, list, spec, variables);
}
