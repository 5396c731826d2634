#include "api/json.h"

#include "api/number.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { PARSE_FLAGS = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, MOST_VALUES = 5000000 };
enum { LONGEST_INTEGER = 19 }; /* digits in 64 bits */

static size_t string_length(const char *quote)
{
    size_t length = 1;
    while (quote[length] && quote[length] != '"')
        length += quote[length] == '\\' && quote[length + 1] ? 2 : 1;
    return length + (quote[length] == '"');
}

static bool has_long_number(const char *text)
{
    size_t digits = 0;
    for (; *text && digits < LONGEST_INTEGER; text++)
        digits = isdigit((unsigned char)*text) ? digits + 1 : 0;
    return digits == LONGEST_INTEGER;
}

static bool overflows_integer(const char *word, size_t length)
{
    if (length < LONGEST_INTEGER)
        return false;
    char *end;
    errno = 0;
    (void)strtoll(word, &end, 10);
    return errno == ERANGE && end == word + length;
}

/* Jansson reads neither Python's bare NaN, nor 1e20 as JavaScript and Go spell it, in digits. */
static const char *respell_numbers(kg_arena *arena, const char *text)
{
    kg_text out = {.arena = arena};
    kg_text_reserve(&out, strlen(text));
    while (*text) {
        const size_t word = strcspn(text, "\",:[]{} \t\r\n");
        const size_t length = *text == '"' ? string_length(text) : word + (word == 0);
        char token[sizeof "-Infinity"] = "";
        if (word < sizeof token)
            memcpy(token, text, word);
        const char *quote = kg_spells_non_finite(token) ? "\"" : "";
        kg_put(&out, quote);
        kg_put_bytes(&out, text, length);
        kg_put(&out, overflows_integer(text, word) ? ".0" : quote);
        text += length;
    }
    return out.bytes;
}

/* Parsed, a text can be a hundred times its size. Its punctuation tells by how much. */
static bool afford_parse(kg_scope *scope, const char *text)
{
    enum { PER_OBJECT = 256, PER_LIST = 160, PER_KEY = 128, PER_VALUE = 96, PER_BYTE = 3 };
    size_t marks[UCHAR_MAX + 1] = {0};
    const char *at = text;
    for (; *at; at += *at == '"' ? string_length(at) : 1)
        marks[(unsigned char)*at]++;
    const size_t values = marks[','] + marks['{'] + marks['['] + 1;
    if (values > MOST_VALUES)
        return KG_REFUSE(scope, KG_FAULT_LIMIT, NULL,
                         "the limit is %d values in a JSON body; send it in several parts",
                         MOST_VALUES);
    return kg_afford(scope,
                     PER_OBJECT * marks['{'] + PER_LIST * marks['['] + PER_KEY * marks[':'] +
                         PER_VALUE * values + PER_BYTE * (size_t)(at - text),
                     "reading this JSON");
}

bool kg_json_parse(kg_scope *scope, const char *text, json_t **value)
{
    if (!afford_parse(scope, text))
        return false;
    json_error_t error;
    const bool unusual =
        strcasestr(text, "nan") || strcasestr(text, "inf") || has_long_number(text);
    *value = json_loads(unusual ? respell_numbers(&scope->arena, text) : text, PARSE_FLAGS, &error);
    return *value || KG_REFUSE(scope, KG_FAULT_MALFORMED_JSON, NULL,
                               "the JSON breaks off at line %d, column %d: %s; check the quotes, "
                               "commas and brackets there",
                               error.line, error.column, error.text);
}

json_t *kg_json_load(const char *text)
{
    return json_loads(text, JSON_DECODE_ANY, NULL);
}

void kg_json_item(kg_text *out)
{
    const char last = out->bytes[out->size - 1];
    if (last != '{' && last != '[')
        kg_put_char(out, ',');
}

void kg_json_key(kg_text *out, const char *key)
{
    kg_json_item(out);
    kg_json_string(out, key);
    kg_put_char(out, ':');
}

static bool needs_no_escape(char c)
{
    return (unsigned char)c >= ' ' && (unsigned char)c < 0x80 && c != '"' && c != '\\';
}

/* Returns how many bytes it took. A message may have cut a character short, so check each. */
static size_t put_special(kg_text *out, const char *at)
{
    if (*at == '"' || *at == '\\') {
        kg_put_bytes(out, (char[]){'\\', *at}, 2);
        return 1;
    }
    const int width = u8_strmblen((const uint8_t *)at);
    if (width > 1) {
        kg_put_bytes(out, at, (size_t)width);
        return (size_t)width;
    }
    char escape[sizeof "\\u0000"];
    (void)snprintf(escape, sizeof escape, "\\u%04x", width == 1 ? (unsigned char)*at : 0xFFFDU);
    kg_put(out, escape);
    return 1;
}

void kg_json_string(kg_text *out, const char *string)
{
    if (!string) {
        kg_put(out, "null");
        return;
    }
    kg_put_char(out, '"');
    while (*string) {
        size_t run = 0;
        while (needs_no_escape(string[run]))
            run++;
        kg_put_bytes(out, string, run);
        string += run;
        if (*string)
            string += put_special(out, string);
    }
    kg_put_char(out, '"');
}

void kg_json_number(kg_text *out, double value)
{
    kg_put(out, isfinite(value) ? kg_number_text(value).text : "null");
}

void kg_json_time(kg_text *out, int64_t time)
{
    kg_json_string(out, time ? kg_time_text(time).text : NULL);
}

void kg_json_raw(kg_text *out, const char *json)
{
    kg_put(out, json ? json : "null");
}

static void put_object(kg_text *out, const json_t *object)
{
    const char *key;
    json_t *member;
    kg_put_char(out, '{');
    json_object_foreach ((json_t *)object, key, member) {
        kg_json_key(out, key);
        kg_json_value(out, member);
    }
    kg_put_char(out, '}');
}

static void put_array(kg_text *out, const json_t *array)
{
    kg_put_char(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        kg_json_item(out);
        kg_json_value(out, json_array_get(array, i));
    }
    kg_put_char(out, ']');
}

void kg_json_value(kg_text *out, const json_t *value)
{
    if (json_is_object(value))
        put_object(out, value);
    else if (json_is_array(value))
        put_array(out, value);
    else if (json_is_integer(value))
        kg_put_integer(out, json_integer_value(value));
    else if (json_is_real(value))
        kg_put_number(out, json_real_value(value));
    else if (json_is_boolean(value))
        kg_put(out, json_is_true(value) ? "true" : "false");
    else
        kg_json_string(out, json_string_value(value));
}

void kg_json_put_string(kg_text *out, const char *key, const char *string)
{
    kg_json_key(out, key);
    kg_json_string(out, string);
}

void kg_json_put_number(kg_text *out, const char *key, double value)
{
    kg_json_key(out, key);
    kg_json_number(out, value);
}

void kg_json_put_integer(kg_text *out, const char *key, int64_t value)
{
    kg_json_key(out, key);
    kg_put_integer(out, value);
}

const char *kg_json_dump(kg_arena *arena, const json_t *value)
{
    kg_text out = {.arena = arena};
    kg_json_value(&out, value);
    return out.bytes;
}

const char *kg_json_show(kg_arena *arena, const json_t *value)
{
    enum { SHOWN = 80 };
    const char *text = kg_json_dump(arena, value);
    return strlen(text) > SHOWN ? kg_format(arena, "%.*s...", SHOWN, text) : text;
}

void kg_fault_encode(kg_text *out, const kg_fault *fault)
{
    const kg_fault_kind *kind = &kg_fault_kinds[fault->code];
    kg_put_char(out, '{');
    kg_json_put_string(out, "type", kg_format(out->arena, "urn:krigd:%s", kind->name));
    kg_json_put_string(out, "title", kind->title);
    kg_json_put_integer(out, "status", kind->status);
    kg_json_put_string(out, "code", kind->name);
    kg_json_put_string(out, "field", *fault->field ? fault->field : NULL);
    kg_json_put_string(out, "detail", fault->detail);
    kg_put_char(out, '}');
}
