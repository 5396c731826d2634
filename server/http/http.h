/* The HTTP server. Each connection has a thread, so handlers are straight-line code. */
#ifndef KG_SERVER_HTTP_HTTP_H
#define KG_SERVER_HTTP_HTTP_H

#include "server/study/service.h"

typedef struct kg_http kg_http;

/* Takes over a listening socket. The token, which may be NULL, and the service are borrowed. */
kg_http *kg_http_start(int socket, const char *token, kg_service *service);
/* Lets the requests in flight finish first. */
void kg_http_stop(kg_http *http);

/* How many requests have come so far. */
size_t kg_http_requests(kg_http *http);

#endif
