/* The HTTP server. Each connection has a thread, so handlers are straight-line code. */
#ifndef KG_SERVER_HTTP_HTTP_H
#define KG_SERVER_HTTP_HTTP_H

#include "server/http/access.h"
#include "server/http/log.h"
#include "server/study/service.h"

typedef struct kg_http kg_http;

typedef struct {
    kg_access access;
    const char *certificate, *key; /* PEM; NULL for plain HTTP */
    unsigned connections;
    unsigned timeout; /* seconds for which a client may stall */
    kg_log_level log;
} kg_http_settings;

/* Takes over a listening socket. The settings and the service are borrowed. */
kg_http *kg_http_start(int socket, const kg_http_settings *settings, kg_service *service);
/* Lets the requests in flight finish first. */
void kg_http_stop(kg_http *http);

/* How many requests have come so far. */
size_t kg_http_requests(kg_http *http);

#endif
