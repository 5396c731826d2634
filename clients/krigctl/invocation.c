#include "clients/krigctl/invocation.h"

#include "clients/krigctl/summary.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#define PARAM_PREFIX "KRIGD_PARAM_"

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool is_word(const char *text)
{
    if (!*text || isdigit((unsigned char)*text))
        return false;
    while (is_word_byte(*text))
        text++;
    return !*text;
}

/* The text of each placeholder, which is empty for a variable that the trial lacks. */
static json_t *placeholders_of(kg_arena *arena, const json_t *spec, const json_t *trial)
{
    json_t *texts = json_object(), *value;
    const json_t *variables = json_object_get(spec, "variables");
    for (size_t v = 0; v < json_array_size(variables); v++) {
        const json_t *name = json_object_get(json_array_get(variables, v), "name");
        json_object_set_new(texts, json_string_value(name), json_string(""));
    }
    const char *name;
    json_object_foreach (json_object_get(trial, "params"), name, value)
        json_object_set_new(texts, name, json_string(kc_value_text(arena, value)));
    json_object_set_new(texts, "id",
                        json_string(kg_json_dump(arena, json_object_get(trial, "id"))));
    return texts;
}

/* Braces that hold anything but a name, as in JSON or awk, stay as they are, and so does ${name}.
 * {{name}} gives {name}. A name that has no text is left in *unknown. */
static char *fill(kg_arena *arena, const char *pattern, const json_t *texts, const char **unknown)
{
    kg_text out = {.arena = arena};
    kg_put(&out, "");
    for (const char *at = pattern; *at;) {
        const size_t size = *at == '{' ? strcspn(at + 1, "{}") : 0;
        const char *before = at > pattern ? at - 1 : "";
        const bool braced = size && at[size + 1] == '}' && *before != '$';
        const char *name = braced ? kg_copy_bytes(arena, at + 1, size) : "";
        const char *text = json_string_value(json_object_get(texts, name));
        if (!text && !is_word(name)) {
            kg_put_char(&out, *at++);
            continue;
        }
        at += size + 2;
        if (*before == '{' && *at == '}')
            kg_put(&out, name);
        else if (text)
            kg_put(&out, text);
        else
            *unknown = name;
    }
    return out.bytes;
}

bool kc_placeholders_check(kg_scope *scope, const kc_arguments *arguments, const json_t *spec)
{
    kg_arena *arena = &scope->arena;
    json_t *texts = placeholders_of(arena, spec, NULL), *text;
    const char *unknown = NULL, *name;
    for (size_t w = 0; w < arguments->count && !unknown; w++)
        (void)fill(arena, arguments->words[w], texts, &unknown);
    if (!unknown)
        return true;
    const char **names = KG_NEW(arena, const char *, json_object_size(texts) + 1), **next = names;
    json_object_foreach (texts, name, text)
        *next++ = name;
    return KC_FAIL(scope, "{%s} is not a variable (write {{%s}} to pass it on as it is); %s",
                   unknown, unknown, kg_suggest(arena, unknown, names));
}

static const char *environment_name(kg_arena *arena, const char *variable)
{
    char *name = kg_format(arena, PARAM_PREFIX "%s", variable);
    for (char *c = name; *c; c++)
        if (!is_word_byte(*c))
            *c = '_';
    return name;
}

/* Where two variables would share a name, it is null: either value could be taken for the other. */
static json_t *settings_of(kg_arena *arena, const char *study, const json_t *trial, size_t slot)
{
    json_t *params = json_object_get(trial, "params"), *value;
    json_t *settings = json_pack("{s:s, s:O, s:O, s:I}", "KRIGD_STUDY", study, "KRIGD_TRIAL",
                                 json_object_get(trial, "id"), "KRIGD_PARAMS", params, "KRIGD_SLOT",
                                 (json_int_t)slot);
    const char *variable;
    json_object_foreach (params, variable, value) {
        const char *name = environment_name(arena, variable);
        json_object_set(settings, name, json_object_get(settings, name) ? json_null() : value);
    }
    return settings;
}

static char **environment_with(kg_arena *arena, json_t *settings)
{
    size_t inherited = 0;
    while (environ[inherited])
        inherited++;
    char **entries = KG_NEW(arena, char *, inherited + json_object_size(settings) + 1);
    char **next = entries;
    for (char **entry = environ; *entry; entry++)
        if (!kg_starts_with(*entry, PARAM_PREFIX) &&
            !json_object_getn(settings, *entry, strcspn(*entry, "=")))
            *next++ = *entry;
    const char *name;
    json_t *value;
    json_object_foreach (settings, name, value)
        if (!json_is_null(value))
            *next++ = kg_format(arena, "%s=%s", name, kc_value_text(arena, value));
    return entries;
}

kc_invocation kc_invocation_make(kg_arena *arena, const kc_arguments *arguments, const json_t *spec,
                                 const json_t *trial, size_t slot)
{
    const json_t *texts = placeholders_of(arena, spec, trial);
    char **argv = KG_NEW(arena, char *, arguments->count + 1);
    const char *unknown;
    for (size_t w = 0; w < arguments->count; w++)
        argv[w] = fill(arena, arguments->words[w], texts, &unknown);
    return (kc_invocation){
        argv, environment_with(arena, settings_of(arena, arguments->study, trial, slot))};
}
