/* One request and its reply, as a handler sees them. */
#ifndef KG_SERVER_HTTP_EXCHANGE_H
#define KG_SERVER_HTTP_EXCHANGE_H

#include "server/http/access.h"
#include "server/http/traffic.h"
#include "server/study/service.h"

#define KG_JSON_TYPE "application/json"
#define KG_CSV_TYPE "text/csv; charset=utf-8"

typedef struct kg_exchange kg_exchange;

typedef struct {
    unsigned status;
    const char *content_type;
    kg_text text;
    const char *etag, *allow, *security_policy; /* or NULL */

    /* For a reply that streams: writes the next part into an empty text, and clears itself with the
     * last. It may fail, which breaks the connection off. */
    bool (*more)(kg_exchange *exchange);
    void *stream;
    kg_mark part; /* what was allocated after it goes with each part that has been sent */
} kg_reply;

struct kg_exchange {
    kg_scope scope;
    kg_service *service;
    kg_traffic *traffic;
    kg_rank rank; /* of the caller */

    const char *name; /* of the study in the path */
    int64_t id;       /* of the trial in the path */
    const char *file; /* the rest of a path that ends in {file} */
    kg_query query;
    kg_body body;
    bool wants_csv;

    kg_reply reply; /* starts as an empty 200 of JSON */
};

/* Returns false to reply with the scope's fault. */
typedef bool kg_handler(kg_exchange *exchange);

#endif
