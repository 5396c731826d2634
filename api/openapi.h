/* The OpenAPI document, written from the tables that the server itself runs on. */
#ifndef KG_API_OPENAPI_H
#define KG_API_OPENAPI_H

#include "api/fields.h"

enum {
    KG_TAKES_FORM = 1 << 0,
    KG_TAKES_CSV = 1 << 1,
    KG_BODY_OPTIONAL = 1 << 2,
    KG_GIVES_CSV = 1 << 3,
    KG_CREATES = 1 << 4, /* may answer 201 */
    KG_CACHED = 1 << 5,  /* may answer 304 */
    KG_PUBLIC = 1 << 6,  /* needs no token */
    KG_READS = 1 << 7,   /* changes nothing, though it is not a GET */
    KG_WORKS = 1 << 8,   /* a worker's token allows it */
    KG_COMPUTES = 1 << 9,
    KG_GIVES_TEXT = 1 << 10,
};

typedef struct {
    const char *method;
    const char *path; /* in which {name} is a study and {id} a trial */
    const char *id, *summary;
    const kg_type *query;
    const kg_type *body, *other_body; /* NULL for none; the second is another form that it takes */
    const kg_type *reply;             /* NULL for a 204 */
    unsigned traits;
} kg_operation;

typedef struct {
    json_t *root;
} kg_openapi;

kg_openapi kg_openapi_begin(void);
void kg_openapi_add(kg_openapi *document, const kg_operation *operation);

#endif
