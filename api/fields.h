/* One table for each object on the wire. It drives decoding, range checks, "did you mean" and the
 * OpenAPI schema. Tables of replies only describe, and leave their offsets out. */
#ifndef KG_API_FIELDS_H
#define KG_API_FIELDS_H

#include "api/json.h"

#include <stddef.h>

typedef enum {
    /*               is stored as */
    KG_F_TEXT,     /* const char * */
    KG_F_NUMBER,   /* double */
    KG_F_OPTIONAL, /* kg_optional */
    KG_F_INTEGER,  /* int64_t */
    KG_F_COUNT,    /* size_t */
    KG_F_FLAG,     /* bool */
    KG_F_SWITCH,   /* kg_switch */
    KG_F_CHOICE,   /* an enum: the index into `choices` */
    KG_F_TIME,     /* int64_t */
    KG_F_OBJECT,   /* json_t *, as are the rest: the caller decodes what is inside */
    KG_F_LIST,
    KG_F_MAP,
    KG_F_ANY,
} kg_field_kind;

typedef struct kg_type kg_type;

typedef struct {
    const char *name;
    const char *help;
    size_t offset;
    kg_field_kind kind;
    bool required;
    bool nullable;  /* though required; any other field may be null, which is as if absent */
    bool automatic; /* also takes "auto", which is stored as zero */
    bool positive;
    double min, max; /* of a number, or the size of a text or a list; no limits if max is 0 */
    const char *const *choices;
    const kg_type *type; /* of an object, or of what a list or a map holds */
    const char *schema;  /* or, where no table describes that, JSON Schema */
} kg_field;

struct kg_type {
    const char *name;
    const kg_field *fields; /* ending in one without a name */
};

#define KG_FIELD(key, field_kind, owner, member) \
    .name = (key), .kind = (field_kind), .offset = offsetof(owner, member)
#define KG_REPLY(key, field_kind) .name = (key), .kind = (field_kind), .required = true

#define KG_NUMBER_SCHEMA "{\"type\":\"number\"}"
#define KG_MEASURE_SCHEMA "{\"type\":[\"number\",\"null\"]}"
#define KG_TEXT_SCHEMA "{\"type\":\"string\"}"
#define KG_VALUE_SCHEMA "{\"type\":[\"number\",\"string\",\"boolean\"]}"
#define KG_MAP_SCHEMA(of) "{\"type\":\"object\",\"additionalProperties\":" of "}"
#define KG_LIST_SCHEMA(of) "{\"type\":\"array\",\"items\":" of "}"
#define KG_EITHER_SCHEMA(a, b) "{\"anyOf\":[" a "," b "]}"
#define KG_PARAMS_SCHEMA KG_MAP_SCHEMA(KG_VALUE_SCHEMA)

/* Stores each member of an object in *target, and leaves the rest of *target as it was, so that
 * it may start out with defaults. NULL counts as an empty object. Texts point into the JSON. */
bool kg_decode(kg_scope *scope, const kg_type *type, const json_t *object, const kg_path *at,
               void *target);

/* The JSON that a text from a form or a query stands for, under one of a type's keys. */
json_t *kg_field_from_text(const kg_type *type, const char *key, const char *text);

bool kg_decode_number(kg_scope *scope, const json_t *value, const kg_path *at, double *number);
/* Refuses a value for not being, say, "a list". */
bool kg_expected(kg_scope *scope, const char *what, const json_t *value, const kg_path *at);
/* Whether a member was given: it is neither absent nor null. */
bool kg_is_given(const json_t *value);
bool kg_is_auto(const json_t *value);

#endif
