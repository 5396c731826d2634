/* One request on its way through libmicrohttpd. For server/http alone. */
#ifndef KG_SERVER_HTTP_CALL_H
#define KG_SERVER_HTTP_CALL_H

#include "server/http/routes.h"

#include <microhttpd.h>

typedef struct {
    kg_exchange exchange;
    struct MHD_Connection *connection;
    const kg_route *route;
    kg_text upload;
    bool refused; /* the scope has the fault, and the rest of the upload is dropped */
    size_t sent;  /* of the reply's present part */
} kg_call;

const char *kg_call_header(const kg_call *call, const char *name);

/* The three steps of a call. None but the first does anything once it is refused. */
void kg_call_begin(kg_call *call, const char *method, const char *path, const char *token);
void kg_call_receive(kg_call *call, const char *bytes, size_t size);
void kg_call_handle(kg_call *call);

/* Queues the reply, or the fault. The call must last until the request has completed. */
enum MHD_Result kg_call_respond(kg_call *call);

#endif
