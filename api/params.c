#include "api/params.h"

#include "api/number.h"

#include <math.h>

double *kg_nans(kg_arena *arena, size_t count)
{
    double *values = KG_NEW(arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

bool kg_any_number(const double *values, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        if (!isnan(values[i]))
            return true;
    return false;
}

bool kg_same_numbers(const double *a, const double *b, size_t count)
{
    if (!a || !b)
        return !kg_any_number(a, count) && !kg_any_number(b, count);
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            return false;
    return true;
}

bool kg_has_levels(const kg_variable *variable)
{
    return variable->type == KG_ORDINAL || variable->type == KG_CATEGORICAL;
}

const char *kg_level_text(kg_arena *arena, const json_t *value)
{
    if (json_is_number(value))
        return kg_copy_text(arena, kg_number_text(json_number_value(value) + 0.0).text);
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    return json_string_value(value);
}

size_t kg_level_of(const kg_spec *spec, size_t variable, double natural)
{
    const kg_levels *levels = &spec->levels[variable];
    const size_t live = spec->problem.space.variables[variable].level_count;
    if (natural >= 0 && natural < (double)live && kg_is_whole(natural))
        return (size_t)natural;
    size_t level = levels->texts.count - 1;
    while (level > live && levels->naturals[level] != natural)
        level--;
    return level;
}

static bool decode_level(kg_scope *scope, const kg_spec *spec, size_t variable, const json_t *value,
                         const kg_path *at, double *natural)
{
    const kg_levels *levels = &spec->levels[variable];
    const char *text = kg_level_text(&scope->arena, value);
    const size_t level = text ? kg_names_find(&levels->texts, text) : KG_NOWHERE;
    if (level == KG_NOWHERE)
        return KG_REFUSE(scope, KG_FAULT_INVALID, at,
                         "%s is not among the values of \"%.80s\" (PATCH the study to add it); %s",
                         kg_json_show(&scope->arena, value), spec->variables.names[variable],
                         kg_suggest(&scope->arena, text ? text : "", levels->texts.names));
    *natural = levels->naturals[level];
    return true;
}

bool kg_value_decode(kg_scope *scope, const kg_spec *spec, size_t variable, const json_t *value,
                     const kg_path *at, double *natural)
{
    const kg_variable *kind = &spec->problem.space.variables[variable];
    if (kg_has_levels(kind))
        return decode_level(scope, spec, variable, value, at, natural);
    if (!kg_decode_number(scope, value, at, natural))
        return false;
    if (kind->type == KG_INT && !kg_is_whole(*natural))
        return kg_expected(scope, "a whole number, as the variable is an int", value, at);
    if (kind->log && *natural <= 0)
        return kg_expected(scope, "above 0, as the variable is on a log scale", value, at);
    return true;
}

const json_t *kg_value_json(const kg_spec *spec, size_t variable, double natural)
{
    if (kg_has_levels(&spec->problem.space.variables[variable]))
        return spec->levels[variable].values[kg_level_of(spec, variable, natural)];
    return json_real(natural);
}

bool kg_params_overlay(kg_scope *scope, const kg_spec *spec, const json_t *params,
                       const kg_path *at, double *point)
{
    if (!json_is_object(params))
        return kg_expected(scope, "an object that maps variables to values", params, at);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)params, name, value) {
        const kg_path *here = KG_AT(at, name);
        size_t v;
        if (!kg_names_require(scope, &spec->variables, "a variable", name, here, &v))
            return false;
        if (kg_is_given(value) && !kg_value_decode(scope, spec, v, value, here, &point[v]))
            return false;
    }
    return true;
}

static void clear_inactive(const kg_space *space, double *point)
{
    /* A condition may rest on a variable that comes later, so repeat until nothing changes. */
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t v = 0; v < space->count; v++)
            if (!isnan(point[v]) && !kg_space_is_active(space, v, point)) {
                point[v] = NAN;
                changed = true;
            }
    }
}

bool kg_point_complete(kg_scope *scope, const kg_spec *spec, const kg_path *at, double *point)
{
    const kg_space *space = &spec->problem.space;
    clear_inactive(space, point);
    for (size_t v = 0; v < space->count; v++) {
        const char *name = spec->variables.names[v];
        if (isnan(point[v]) && kg_space_is_active(space, v, point))
            return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, name),
                             "the variable \"%.80s\" has no value; give one", name);
    }
    return true;
}

bool kg_point_decode(kg_scope *scope, const kg_spec *spec, const json_t *params, const kg_path *at,
                     double *point)
{
    for (size_t v = 0; v < spec->variables.count; v++)
        point[v] = NAN;
    return kg_params_overlay(scope, spec, params, at, point) &&
           kg_point_complete(scope, spec, at, point);
}

bool kg_points_decode(kg_scope *scope, const kg_spec *spec, const json_t *list, const kg_path *at,
                      const double **points)
{
    const size_t count = json_array_size(list), width = spec->variables.count;
    if (!kg_afford(scope, count * width * sizeof(double), "reading so many points"))
        return false;
    double *rows = kg_doubles(&scope->arena, count * width);
    *points = rows;
    for (size_t i = 0; i < count; i++)
        if (!kg_point_decode(scope, spec, json_array_get(list, i), KG_AT_ITEM(at, i),
                             rows + i * width))
            return false;
    return true;
}

void kg_params_encode(kg_text *out, const kg_spec *spec, const double *point)
{
    if (!point) {
        kg_put(out, "null");
        return;
    }
    kg_put_char(out, '{');
    for (size_t v = 0; v < spec->variables.count; v++) {
        if (isnan(point[v]))
            continue;
        kg_json_key(out, spec->variables.names[v]);
        if (kg_has_levels(&spec->problem.space.variables[v]))
            kg_json_value(out, kg_value_json(spec, v, point[v]));
        else
            kg_put_number(out, point[v]);
    }
    kg_put_char(out, '}');
}

void kg_outputs_encode(kg_text *out, const kg_spec *spec, const double *values)
{
    if (!kg_any_number(values, spec->outputs.count)) {
        kg_put(out, "null");
        return;
    }
    kg_put_char(out, '{');
    for (size_t o = 0; o < spec->outputs.count; o++)
        kg_json_put_number(out, spec->outputs.names[o], values[o]);
    kg_put_char(out, '}');
}

void kg_gradients_encode(kg_text *out, const kg_spec *spec, const double *gradients)
{
    const size_t width = spec->variables.count;
    if (!gradients) {
        kg_put(out, "null");
        return;
    }
    kg_put_char(out, '{');
    for (size_t o = 0; o < spec->outputs.count; o++) {
        const double *slopes = gradients + o * width;
        if (!kg_any_number(slopes, width))
            continue;
        kg_json_key(out, spec->outputs.names[o]);
        kg_put_char(out, '{');
        for (size_t v = 0; v < width; v++)
            if (!isnan(slopes[v]))
                kg_json_put_number(out, spec->variables.names[v], slopes[v]);
        kg_put_char(out, '}');
    }
    kg_put_char(out, '}');
}
