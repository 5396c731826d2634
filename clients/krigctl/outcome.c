#include "clients/krigctl/outcome.h"

#include "api/number.h"
#include "clients/krigctl/summary.h"

#include <string.h>

#define SPACE " \t"

/* A program that echoes its params may round them, so they do not count as what was run. */
static void put_result(kg_text *form, const json_t *trial, const char *name, const char *value)
{
    const char *folded = kg_fold(form->arena, name), *variable;
    json_t *param;
    json_object_foreach (json_object_get(trial, "params"), variable, param)
        if (kg_same_text(folded, kg_fold(form->arena, variable)))
            return;
    if (!kg_same_text(folded, "id"))
        kc_put_field(form, name, value);
}

static bool read_json(kg_scope *scope, const json_t *trial, const char *line, kg_text *record)
{
    json_t *object, *value;
    if (!kg_json_parse(scope, line, &object))
        return false;
    if (json_is_object(json_object_get(object, "results"))) {
        json_object_set(object, "id", json_object_get(trial, "id"));
        *record = kc_json_body(&scope->arena, object);
        return true;
    }
    const char *name;
    json_object_foreach (object, name, value)
        put_result(record, trial, name, kc_value_text(&scope->arena, value));
    return true;
}

/* A value ends at a space, less a comma or semicolon there. A name may hold spaces. */
static bool read_pairs(kg_scope *scope, const json_t *trial, const char *line, kg_text *form)
{
    for (const char *at = line; *at; at += strspn(at, SPACE)) {
        const char *name = at, *equals = strchr(at, '=');
        if (!equals)
            return KC_FAIL(scope, "\"%.80s\" is neither JSON nor NAME=VALUE", at);
        size_t name_size = (size_t)(equals - name);
        kg_trim(&name, &name_size);
        const char *value = equals + 1 + strspn(equals + 1, SPACE);
        size_t size = strcspn(value, SPACE);
        at = value + size;
        if (size && strchr(",;", value[size - 1]))
            size--;
        put_result(form, trial, kg_copy_bytes(form->arena, name, name_size),
                   kg_copy_bytes(form->arena, value, size));
    }
    return true;
}

static const char *sole_output(const json_t *spec)
{
    static const char *const lists[] = {"objectives", "constraints", "outputs"};
    const json_t *output = NULL;
    size_t count = 0;
    for (size_t l = 0; l < sizeof lists / sizeof *lists; l++) {
        const json_t *list = json_object_get(spec, lists[l]);
        count += json_array_size(list);
        output = output ? output : json_array_get(list, 0);
    }
    return count == 1 ? json_string_value(json_object_get(output, "name")) : NULL;
}

static bool is_number(const char *text)
{
    double number;
    return kg_spells_non_finite(text) ||
           kg_number_read(text, KG_MARK_POINT, &number) != KG_NOT_A_NUMBER;
}

bool kc_outcome_read(kg_scope *scope, const json_t *spec, const json_t *trial, const char *line,
                     kg_text *record)
{
    *record = (kg_text){.arena = &scope->arena};
    kc_put_field(record, "id", kg_json_dump(&scope->arena, json_object_get(trial, "id")));
    line += strspn(line, SPACE);
    if (!*line)
        return KC_FAIL(scope, "the program printed nothing");
    if (*line == '{')
        return read_json(scope, trial, line, record);
    /* "1 234" might be two numbers. */
    if (strpbrk(line, SPACE) || !is_number(line) || !sole_output(spec))
        return read_pairs(scope, trial, line, record);
    kc_put_field(record, sole_output(spec), line);
    return true;
}

kg_text kc_outcome_failed(kg_arena *arena, const json_t *trial, const char *note)
{
    kg_text record = {.arena = arena};
    kg_put_char(&record, '{');
    kg_json_put_integer(&record, "id", json_integer_value(json_object_get(trial, "id")));
    kg_json_put_string(&record, "status", "failed");
    kg_json_put_string(&record, "note", note);
    kg_put_char(&record, '}');
    return record;
}
