/* Reading JSON with Jansson, and writing it straight into a text, with exact short numbers. */
#ifndef KG_API_JSON_H
#define KG_API_JSON_H

#include "api/scope.h"
#include "api/text.h"

#include <jansson.h>

/* Python's bare NaN and Infinity are read as strings. The text must be terminated. */
bool kg_json_parse(kg_scope *scope, const char *text, json_t **value);
/* For text that this program wrote. */
json_t *kg_json_load(const char *text);

/* A key or an item is preceded by a comma unless it is the first. */
void kg_json_key(kg_text *out, const char *key);
void kg_json_item(kg_text *out);

/* Each writes null for NULL, for a number that is not finite, or for the time 0. */
void kg_json_string(kg_text *out, const char *string);
void kg_json_number(kg_text *out, double value);
void kg_json_time(kg_text *out, int64_t time);
void kg_json_raw(kg_text *out, const char *json);
void kg_json_value(kg_text *out, const json_t *value);

/* A key and its value. */
void kg_json_put_string(kg_text *out, const char *key, const char *string);
void kg_json_put_number(kg_text *out, const char *key, double value);
void kg_json_put_integer(kg_text *out, const char *key, int64_t value);

const char *kg_json_dump(kg_arena *arena, const json_t *value);
/* A value as a message shows it, cut short if long. */
const char *kg_json_show(kg_arena *arena, const json_t *value);

/* An RFC 9457 problem. */
void kg_fault_encode(kg_text *out, const kg_fault *fault);

#endif
