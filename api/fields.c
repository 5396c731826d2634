#include "api/fields.h"

#include "api/number.h"
#include "core/problem.h"

#include <string.h>

bool kg_is_given(const json_t *value)
{
    return value && !json_is_null(value);
}

bool kg_is_auto(const json_t *value)
{
    return kg_same_text(json_string_value(value), "auto");
}

bool kg_expected(kg_scope *scope, const char *what, const json_t *value, const kg_path *at)
{
    return KG_REFUSE(scope, KG_FAULT_INVALID, at, "must be %s, but is %s", what,
                     kg_json_show(&scope->arena, value));
}

bool kg_decode_number(kg_scope *scope, const json_t *value, const kg_path *at, double *number)
{
    *number = json_number_value(value);
    return json_is_number(value) || kg_expected(scope, "a finite number", value, at);
}

/* One member of an object on its way into a struct. */
typedef struct {
    kg_scope *scope;
    const kg_field *field;
    const json_t *value;
    const kg_path *at;
    void *slot;
} member;

static bool refuse(const member *m, const char *expected)
{
    return kg_expected(m->scope, expected, m->value, m->at);
}

static bool read_number(const member *m, double *number)
{
    const kg_field *field = m->field;
    *number = 0;
    if (field->automatic && kg_is_auto(m->value))
        return true;
    if (!kg_decode_number(m->scope, m->value, m->at, number))
        return false;
    if (field->positive && *number <= 0)
        return refuse(m, "above 0");
    if (field->max != 0 && *number < field->min)
        return refuse(m,
                      kg_format(&m->scope->arena, "at least %s", kg_number_text(field->min).text));
    if (field->max != 0 && *number > field->max)
        return KG_REFUSE(m->scope, KG_FAULT_LIMIT, m->at, "the limit is %s, but this is %s",
                         kg_number_text(field->max).text, kg_number_text(*number).text);
    return true;
}

static bool read_whole(const member *m, int64_t *whole)
{
    double number;
    if (!read_number(m, &number))
        return false;
    if (!json_is_integer(m->value) && !kg_is_whole(number))
        return refuse(m, "a whole number");
    *whole = json_is_integer(m->value) ? json_integer_value(m->value) : (int64_t)number;
    return true;
}

static bool check_size(const member *m, size_t size, const char *unit)
{
    if ((double)size < m->field->min)
        return KG_REFUSE(m->scope, KG_FAULT_INVALID, m->at, "must not be empty");
    if (m->field->max != 0 && (double)size > m->field->max)
        return KG_REFUSE(m->scope, KG_FAULT_LIMIT, m->at, "the limit is %.0f %s, but this has %zu",
                         m->field->max, unit, size);
    return true;
}

static bool decode_text(const member *m)
{
    *(const char **)m->slot = json_string_value(m->value);
    if (!json_is_string(m->value))
        return refuse(m, "a text in quotes");
    return check_size(m, json_string_length(m->value), "bytes");
}

static bool decode_number(const member *m)
{
    return read_number(m, m->slot);
}

static bool decode_optional(const member *m)
{
    kg_optional *optional = m->slot;
    optional->given = !kg_is_auto(m->value);
    return read_number(m, &optional->value);
}

static bool decode_integer(const member *m)
{
    return read_whole(m, m->slot);
}

static bool decode_count(const member *m)
{
    int64_t whole = 0;
    const bool read = read_whole(m, &whole);
    *(size_t *)m->slot = (size_t)whole;
    return read;
}

static bool decode_flag(const member *m)
{
    *(bool *)m->slot = json_is_true(m->value);
    return json_is_boolean(m->value) || refuse(m, "true or false");
}

static bool decode_switch(const member *m)
{
    kg_switch *setting = m->slot;
    *setting = KG_AUTO;
    if (json_is_boolean(m->value))
        *setting = json_is_true(m->value) ? KG_YES : KG_NO;
    return *setting != KG_AUTO || kg_is_auto(m->value) || refuse(m, "true, false or \"auto\"");
}

static bool decode_choice(const member *m)
{
    kg_arena *arena = &m->scope->arena;
    const char *word = json_string_value(m->value);
    const int index = word ? kg_word_index(m->field->choices, word) : -1;
    if (index < 0)
        return refuse(m, kg_list_words(arena, m->field->choices));
    memcpy(m->slot, &index, sizeof index);
    return true;
}

static bool decode_time(const member *m)
{
    return (json_is_string(m->value) && kg_time_read(json_string_value(m->value), m->slot)) ||
           refuse(m, "a time such as \"2025-01-31T09:30:00Z\"");
}

static bool decode_any(const member *m)
{
    *(const json_t **)m->slot = m->value;
    return true;
}

static bool decode_object(const member *m)
{
    return json_is_object(m->value) ? decode_any(m) : refuse(m, "an object");
}

static bool decode_list(const member *m)
{
    if (!json_is_array(m->value))
        return refuse(m, "a list");
    return check_size(m, json_array_size(m->value), "entries") && decode_any(m);
}

static bool (*const decoders[])(const member *m) = {
    [KG_F_TEXT] = decode_text,         [KG_F_NUMBER] = decode_number,
    [KG_F_OPTIONAL] = decode_optional, [KG_F_INTEGER] = decode_integer,
    [KG_F_COUNT] = decode_count,       [KG_F_FLAG] = decode_flag,
    [KG_F_SWITCH] = decode_switch,     [KG_F_CHOICE] = decode_choice,
    [KG_F_TIME] = decode_time,         [KG_F_OBJECT] = decode_object,
    [KG_F_LIST] = decode_list,         [KG_F_MAP] = decode_object,
    [KG_F_ANY] = decode_any,
};

static const kg_field *find_field(const kg_type *type, const char *key)
{
    for (const kg_field *field = type->fields; field->name; field++)
        if (strcmp(field->name, key) == 0)
            return field;
    return NULL;
}

static bool refuse_key(kg_scope *scope, const kg_type *type, const char *key, const kg_path *at)
{
    size_t count = 0;
    while (type->fields[count].name)
        count++;
    const char **names = KG_NEW(&scope->arena, const char *, count + 1);
    for (size_t f = 0; f < count; f++)
        names[f] = type->fields[f].name;
    return KG_REFUSE(scope, KG_FAULT_UNKNOWN_KEY, KG_AT(at, key), "\"%.80s\" is not known here; %s",
                     key, kg_suggest(&scope->arena, key, names));
}

bool kg_decode(kg_scope *scope, const kg_type *type, const json_t *object, const kg_path *at,
               void *target)
{
    if (object && !json_is_object(object))
        return kg_expected(scope, "a JSON object", object, at);
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)object, key, value) {
        const kg_field *field = find_field(type, key);
        if (!field)
            return refuse_key(scope, type, key, at);
        const member m = {scope, field, value, KG_AT(at, key), (char *)target + field->offset};
        if (kg_is_given(value) && !decoders[field->kind](&m))
            return false;
    }
    for (const kg_field *field = type->fields; field->name; field++)
        if (field->required && !kg_is_given(json_object_get(object, field->name)))
            return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, field->name),
                             "\"%s\" is needed. %s", field->name, field->help);
    return true;
}

json_t *kg_field_from_text(const kg_type *type, const char *key, const char *text)
{
    const kg_field *field = find_field(type, key);
    json_t *value = NULL;
    if (field && field->kind == KG_F_FLAG && (!*text || strcmp(text, "1") == 0))
        value = json_true();
    else if (field && field->kind == KG_F_FLAG && strcmp(text, "0") == 0)
        value = json_false();
    else if (field && field->kind != KG_F_TEXT && field->kind != KG_F_CHOICE)
        value = kg_json_load(text);
    return value ? value : json_string_nocheck(text);
}
