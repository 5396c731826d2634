/* A request's body, as UTF-8 text of a known format. */
#ifndef KG_API_BODY_H
#define KG_API_BODY_H

#include "api/fields.h"

typedef enum { KG_BODY_EMPTY, KG_BODY_JSON, KG_BODY_FORM, KG_BODY_CSV } kg_body_format;

typedef struct {
    kg_body_format format;
    const char *text;
} kg_body;

/* `curl -d` calls every body a form, so the text itself mostly decides its format. The bytes must
 * be terminated. The content type and the charset, which overrides the type's, may be NULL. */
bool kg_body_decode(kg_scope *scope, const kg_text *bytes, const char *content_type,
                    const char *charset, kg_body *body);

/* A body as JSON. A form becomes an object by the keys of `type`; no body, an empty object. */
bool kg_body_json(kg_scope *scope, const kg_body *body, const kg_type *type, json_t **json);

/* A text from a form. '+' stands for a space there, but `curl -d` leaves a real one as it is. */
typedef struct {
    const char *text;    /* with spaces */
    const char *literal; /* with each '+' kept */
} kg_form_text;

typedef struct {
    size_t count;
    kg_form_text *names, *values;
} kg_form;

bool kg_form_decode(kg_scope *scope, const char *text, kg_form *form);

#endif
