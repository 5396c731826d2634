#include "server/http/http.h"

#include "server/http/call.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 4096,
    IDLE_SECONDS = 3600,
    DRAIN_SECONDS = 30, /* for clients that stall; work in progress is waited for regardless */
};
static const size_t request_memory = (size_t)2 << 30;

struct kg_http {
    struct MHD_Daemon *daemon;
    kg_service *service;
    const char *token;

    pthread_mutex_t lock;
    pthread_cond_t drained;
    size_t requests, in_flight;
    bool stopping;
};

static kg_call *open_call(kg_http *http, struct MHD_Connection *connection)
{
    kg_call *call = calloc(1, sizeof *call);
    if (!call)
        return NULL;
    call->connection = connection;
    call->exchange.service = http->service;
    call->exchange.scope.arena.limit = request_memory;
    pthread_mutex_lock(&http->lock);
    http->requests++;
    http->in_flight++;
    call->refused = http->stopping;
    pthread_mutex_unlock(&http->lock);
    if (call->refused)
        kg_blame(&call->exchange.scope, KG_FAULT_STOPPING, NULL,
                 "nothing was done; send the request again when the server is back");
    return call;
}

static void close_call(void *context, struct MHD_Connection *connection, void **state,
                       enum MHD_RequestTerminationCode reason)
{
    (void)connection;
    (void)reason;
    kg_http *http = context;
    kg_call *call = *state;
    if (!call)
        return;
    kg_scope_close(&call->exchange.scope);
    free(call);
    *state = NULL;
    pthread_mutex_lock(&http->lock);
    if (--http->in_flight == 0)
        pthread_cond_signal(&http->drained);
    pthread_mutex_unlock(&http->lock);
}

/* Called with the headers, then for each piece of the body, then once more. A reply on the first
 * call closes the connection, so it is made only to a client that waits before it uploads. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    (void)version;
    kg_http *http = context;
    kg_call *call = *state;
    if (!call) {
        *state = call = open_call(http, connection);
        if (!call)
            return MHD_NO;
        kg_call_begin(call, method, path, http->token);
        return call->refused && kg_call_header(call, MHD_HTTP_HEADER_EXPECT) ? kg_call_respond(call)
                                                                             : MHD_YES;
    }
    if (*size) {
        kg_call_receive(call, bytes, *size);
        *size = 0;
        return MHD_YES;
    }
    kg_call_handle(call);
    return kg_call_respond(call);
}

/* A decoded %00 would cut a name short, and so make it another. It stays as it was written. */
static size_t unescape(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context;
    (void)connection;
    return strstr(text, "%00") ? strlen(text) : MHD_http_unescape(text);
}

kg_http *kg_http_start(int socket, const char *token, kg_service *service)
{
    kg_http *http = calloc(1, sizeof *http);
    if (!http)
        return NULL;
    http->service = service;
    http->token = token;
    pthread_mutex_init(&http->lock, NULL);
    pthread_cond_init(&http->drained, NULL);
    http->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        on_request, http, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_NOTIFY_COMPLETED, close_call,
        http, MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_END);
    if (http->daemon)
        return http;
    free(http);
    return NULL;
}

void kg_http_stop(kg_http *http)
{
    const MHD_socket socket = MHD_quiesce_daemon(http->daemon);
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += DRAIN_SECONDS;

    pthread_mutex_lock(&http->lock);
    http->stopping = true;
    kg_service_drain(http->service);
    for (int code = 0; http->in_flight && code != ETIMEDOUT;)
        code = pthread_cond_clockwait(&http->drained, &http->lock, CLOCK_MONOTONIC, &until);
    pthread_mutex_unlock(&http->lock);

    MHD_stop_daemon(http->daemon);
    if (socket != MHD_INVALID_SOCKET)
        close(socket);
    free(http);
}

size_t kg_http_requests(kg_http *http)
{
    pthread_mutex_lock(&http->lock);
    const size_t requests = http->requests;
    pthread_mutex_unlock(&http->lock);
    return requests;
}
