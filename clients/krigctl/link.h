/* Requests to the daemon that KRIGD_URL names. Every one that krigctl makes is safe to repeat. */
#ifndef KC_LINK_H
#define KC_LINK_H

#include "api/json.h"

#include <curl/curl.h>

/* A failure of krigctl's own, as an expression that is false. */
#define KC_FAIL(scope, ...) KG_REFUSE(scope, KG_FAULT_INVALID, NULL, __VA_ARGS__)
/* The fault of a request that got no answer. */
#define KC_UNREACHABLE KG_FAULT_STOPPING

/* Lives as long as the scope that opened it, and belongs to one thread at a time. */
typedef struct {
    CURL *curl;
    const char *base; /* the URL of the study, or of the list of studies */
    double patience;  /* for how many seconds to try again while the daemon is away */
} kc_link;

typedef struct {
    const char *method;
    const char *suffix; /* what follows the base, or NULL */
    kg_text body;
    double
        most_idle;   /* seconds for which to wait out a refusal that may change, such as "paused" */
    bool in_passing; /* one short, silent attempt, for what will soon be asked again anyway */
} kc_request;

bool kc_link_open(kg_scope *scope, const char *study, double patience, kc_link *link);

/* A refusal becomes the scope's fault, with the daemon's code and detail. */
bool kc_call(kg_scope *scope, const kc_link *link, kc_request request, kg_text *reply);
bool kc_call_json(kg_scope *scope, const kc_link *link, kc_request request, json_t **reply);

bool kc_study_has_ended(const kg_fault *fault);
bool kc_study_is_busy(const kg_fault *fault);
kg_text kc_json_body(kg_arena *arena, const json_t *json);
/* Appends NAME=VALUE to a form or a query. */
void kc_put_field(kg_text *form, const char *name, const char *value);
/* A key that no other ask will have. */
const char *kc_fresh_key(kg_arena *arena);
/* Reads all of a file, or of standard input for "-". */
bool kc_read_file(kg_scope *scope, const char *path, kg_text *text);

#endif
