/* The listening socket. */
#ifndef KG_SERVER_HTTP_LISTENER_H
#define KG_SERVER_HTTP_LISTENER_H

#include "core/error.h"

#include <netdb.h>
#include <stdbool.h>

typedef struct {
    int socket;
    bool loopback;
    char authority[NI_MAXHOST + NI_MAXSERV + 3]; /* HOST:PORT, with the port that was picked */
} kg_listener;

/* The address is HOST:PORT or [HOST]:PORT. Port 0 picks a free one. */
kg_status kg_listen(const char *address, kg_listener *listener, kg_error *error);

#endif
