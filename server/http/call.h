/* One request on its way through libmicrohttpd. For server/http alone. */
#ifndef KG_SERVER_HTTP_CALL_H
#define KG_SERVER_HTTP_CALL_H

#include "server/http/routes.h"

#include <microhttpd.h>

typedef struct {
    kg_exchange exchange;
    struct MHD_Connection *connection;
    const kg_access *access;
    const char *method, *path; /* libmicrohttpd keeps them until the request has completed */
    double began;
    const kg_route *route; /* NULL if it has none */
    kg_lane lane;
    kg_text upload;
    bool refused; /* the scope has the fault, and the rest of the upload is dropped */
    bool unread;  /* the reply went out before the upload */
    bool closing; /* the connection is not to be kept alive */
    size_t sent;  /* of the reply's present part */
} kg_call;

const char *kg_call_header(const kg_call *call, const char *name);
/* Whether a browser is asking if a page from another site may send a request. */
bool kg_call_is_preflight(const kg_call *call);
/* 0 if the length of the body is not known in advance. */
unsigned long long kg_call_length(const kg_call *call);

/* The three steps of a call. None but the first does anything once it is refused. */
void kg_call_begin(kg_call *call);
void kg_call_receive(kg_call *call, const char *bytes, size_t size);
void kg_call_handle(kg_call *call);

/* Queues the reply, or the fault. The call must last until the request has completed. */
enum MHD_Result kg_call_respond(kg_call *call);

#endif
