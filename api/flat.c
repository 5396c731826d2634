#include "api/flat.h"

#include <string.h>

static bool is_own(const kg_flat_column *column, kg_own_column own)
{
    return column->kind == KG_COLUMN_OWN && column->index == own;
}

static bool is_export(const kg_layout *layout)
{
    size_t signs = 0;
    for (size_t c = 0; c < layout->count; c++) {
        const kg_flat_column *column = &layout->columns[c];
        signs += is_own(column, KG_OWN_STATUS) || is_own(column, KG_OWN_ORIGIN) ||
                 is_own(column, KG_OWN_CREATED_AT);
    }
    return signs >= 3;
}

static void ignore_columns(kg_arena *arena, kg_layout *layout, const json_t *headings)
{
    for (size_t c = 0; headings && c < layout->count; c++) {
        const char *folded = kg_fold(arena, layout->columns[c].heading);
        for (size_t i = 0; i < json_array_size(headings); i++)
            if (strcmp(folded, kg_fold(arena, json_string_value(json_array_get(headings, i)))) == 0)
                layout->columns[c].kind = KG_COLUMN_IGNORED;
    }
}

/* Gives an unknown column a heading under which `extra` can keep it apart from the others. */
static void name_extra(kg_arena *arena, kg_flat_column *column, size_t position, json_t *taken)
{
    const char *heading = column->heading;
    size_t size = strlen(heading);
    kg_trim(&heading, &size);
    heading = size ? kg_copy_bytes(arena, heading, size) : kg_format(arena, "column %zu", position);
    while (json_object_get(taken, heading))
        heading = kg_format(arena, "%s (%zu)", heading, position);
    json_object_set_new(taken, heading, json_true());
    column->heading = heading;
}

static bool claim_known(kg_scope *scope, const kg_flat_column *column, const kg_path *at,
                        json_t *taken)
{
    const char *identity =
        kg_format(&scope->arena, "%d %zu %zu", (int)column->kind, column->index, column->variable);
    if (json_object_get(taken, identity))
        return KG_REFUSE(scope, KG_FAULT_AMBIGUOUS, KG_AT(at, column->heading),
                         "this is given twice; remove or rename one of the two");
    json_object_set_new(taken, identity, json_true());
    return true;
}

bool kg_layout_settle(kg_scope *scope, kg_layout *layout, const kg_flat_options *options,
                      const kg_path *at, kg_warnings *warnings)
{
    kg_arena *arena = &scope->arena;
    const bool exported = is_export(layout);
    json_t *known = json_object(), *extras = json_object();
    layout->declared = options->decimal != KG_MARK_UNKNOWN;
    if (layout->declared)
        layout->decimal = options->decimal;
    ignore_columns(arena, layout, options->ignore);
    for (size_t c = 0; c < layout->count; c++) {
        kg_flat_column *column = &layout->columns[c];
        if (column->kind == KG_COLUMN_OWN && column->index >= KG_OWN_FEASIBLE && !exported)
            column->kind = KG_COLUMN_UNKNOWN;
        if (column->kind == KG_COLUMN_IGNORED)
            continue;
        if (column->kind != KG_COLUMN_UNKNOWN) {
            if (!claim_known(scope, column, at, known))
                return false;
            continue;
        }
        if (!warnings)
            return kg_names_require(scope, &layout->spec->outputs, "a variable or an output",
                                    column->heading, KG_AT(at, column->heading), &column->index);
        if (!kg_is_blank(column->heading))
            kg_warn(arena, warnings, NULL,
                    kg_format(arena, "the spec does not name \"%.200s\", so it is kept in extra",
                              column->heading));
        name_extra(arena, column, c + 1, extras);
    }
    return true;
}

bool kg_column_is_numeric(const kg_spec *spec, const kg_flat_column *column)
{
    if (column->kind != KG_COLUMN_VARIABLE)
        return column->kind >= KG_COLUMN_OUTPUT;
    const kg_variable *variable = &spec->problem.space.variables[column->index];
    return !kg_has_levels(variable) || variable->level_numbers;
}

/* What R, SQL, Python and Excel write for a value that is not there. */
static bool spells_absent(const char *text)
{
    static const char *const spellings[] = {"", "null", "none", "na", "n/a", "#n/a", NULL};
    size_t size = strlen(text);
    kg_trim(&text, &size);
    for (size_t s = 0; spellings[s]; s++)
        if (size == strlen(spellings[s]) && strncasecmp(text, spellings[s], size) == 0)
            return true;
    return false;
}

/* Text that is not a number is passed on as it is, for the decoder to refuse. */
static bool read_number(kg_scope *scope, const kg_layout *layout, kg_form_text cell,
                        const kg_path *at, json_t **value)
{
    double number;
    const kg_reading reading = kg_number_read(cell.literal, layout->decimal, &number);
    if (reading == KG_NUMBER_AMBIGUOUS && !layout->declared)
        return KG_REFUSE(scope, KG_FAULT_AMBIGUOUS, at,
                         "the mark in \"%.40s\" may be decimal, or may separate thousands; name "
                         "the decimal mark with ?decimal=point or ?decimal=comma",
                         cell.literal);
    if (reading == KG_NOT_A_NUMBER)
        *value = spells_absent(cell.text) ? json_null() : json_string(cell.literal);
    else
        *value = json_real(number);
    return true;
}

static bool read_param(kg_scope *scope, const kg_layout *layout, size_t variable, kg_form_text cell,
                       const kg_path *at, json_t **value)
{
    const kg_spec *spec = layout->spec;
    const kg_names *levels = &spec->levels[variable].texts;
    size_t level = KG_NOWHERE;
    if (levels->count)
        level = kg_names_match(&scope->arena, levels, cell.literal);
    if (levels->count && level == KG_NOWHERE)
        level = kg_names_match(&scope->arena, levels, cell.text);
    if (level == KG_NOWHERE)
        return read_number(scope, layout, cell, at, value);
    *value = json_string(levels->names[level]);
    return true;
}

static bool read_own(kg_scope *scope, const kg_layout *layout, size_t own, kg_form_text cell,
                     const kg_path *at, json_t **value)
{
    if (own == KG_OWN_ID)
        return read_number(scope, layout, cell, at, value);
    *value = own >= KG_OWN_ASKED ? kg_json_load(cell.text) : NULL;
    if (own == KG_OWN_STATUS || own == KG_OWN_ORIGIN)
        *value = json_string(kg_fold(&scope->arena, cell.text));
    if (!*value)
        *value = json_string(cell.text);
    return true;
}

static json_t *part_of(json_t *object, const char *key)
{
    json_t *part = json_object_get(object, key);
    if (!json_is_object(part)) {
        json_t *earlier = part;
        part = json_object();
        if (earlier)
            json_object_set(part, key, earlier);
        json_object_set_new(object, key, part);
    }
    return part;
}

/* An export's JSON cell adds to what other columns have put under the same key. */
static void set_own(json_t *record, const char *key, json_t *value)
{
    if (json_is_object(value))
        json_object_update_recursive(part_of(record, key), value);
    else if (json_object_get(record, key))
        json_object_set_new(part_of(record, key), key, value);
    else
        json_object_set_new(record, key, value);
}

static void place(const kg_spec *spec, const kg_flat_column *column, json_t *value, json_t *record)
{
    const char *const *variables = spec->variables.names, *const *outputs = spec->outputs.names;
    switch (column->kind) {
    case KG_COLUMN_OWN:
        set_own(record, kg_own_keys[column->index], value);
        break;
    case KG_COLUMN_VARIABLE:
        json_object_set_new(part_of(record, "params"), variables[column->index], value);
        break;
    case KG_COLUMN_OUTPUT:
        json_object_set_new(part_of(record, "results"), outputs[column->index], value);
        break;
    case KG_COLUMN_ERROR:
        json_object_set_new(part_of(record, "errors"), outputs[column->index], value);
        break;
    case KG_COLUMN_GRADIENT:
        json_object_set_new(part_of(part_of(record, "gradients"), outputs[column->index]),
                            variables[column->variable], value);
        break;
    default:
        json_object_set_new(part_of(record, "extra"), column->heading, value);
    }
}

bool kg_flat_cell(kg_scope *scope, const kg_layout *layout, size_t column, kg_form_text cell,
                  const kg_path *at, json_t *record)
{
    const kg_flat_column *of = &layout->columns[column];
    const kg_path *here = KG_AT(at, of->heading);
    /* A blank says nothing, except that an output was not measured. */
    if (of->kind == KG_COLUMN_IGNORED ||
        (of->kind != KG_COLUMN_OUTPUT && kg_is_blank(cell.literal)))
        return true;
    json_t *value = NULL;
    bool read = true;
    if (of->kind == KG_COLUMN_UNKNOWN)
        value = json_string(cell.text);
    else if (of->kind == KG_COLUMN_OWN)
        read = read_own(scope, layout, of->index, cell, here, &value);
    else if (of->kind == KG_COLUMN_VARIABLE)
        read = read_param(scope, layout, of->index, cell, here, &value);
    else
        read = read_number(scope, layout, cell, here, &value);
    if (read)
        place(layout->spec, of, value, record);
    return read;
}

bool kg_flat_form(kg_scope *scope, const kg_spec *spec, const char *text,
                  const kg_flat_options *options, kg_warnings *warnings, json_t **record)
{
    const kg_path at = {.step = KG_IN_FORM};
    kg_arena *arena = &scope->arena;
    kg_form form;
    if (!kg_form_decode(scope, text, &form))
        return false;
    kg_layout layout = {.spec = spec,
                        .count = form.count,
                        .columns = KG_NEW(arena, kg_flat_column, form.count),
                        .decimal = KG_MARK_POINT};
    for (size_t c = 0; c < form.count; c++) {
        layout.columns[c] = kg_column_named(arena, spec, form.names[c].literal);
        if (layout.columns[c].kind == KG_COLUMN_UNKNOWN)
            layout.columns[c] = kg_column_named(arena, spec, form.names[c].text);
    }
    if (!kg_layout_settle(scope, &layout, options, &at, warnings))
        return false;
    *record = json_object();
    for (size_t c = 0; c < form.count; c++)
        if (!kg_flat_cell(scope, &layout, c, form.values[c], &at, *record))
            return false;
    return true;
}
