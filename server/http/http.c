#include "server/http/http.h"

#include "server/http/call.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    IDLE_SECONDS = 3600, /* between requests, while connections are plentiful */
    DRAIN_SECONDS = 30,  /* for clients that stall; work in progress is waited for regardless */
    LINGER_SECONDS = 2,
    SMALL_BODY = 64 << 10,
};

struct kg_http {
    struct MHD_Daemon *daemon;
    const kg_http_settings *settings;
    kg_service *service;
    kg_log log;
    kg_traffic traffic;

    pthread_mutex_t lock;
    pthread_cond_t drained;
    size_t requests, in_flight;
    bool stopping;
};

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void set_timeout(struct MHD_Connection *connection, unsigned seconds)
{
    (void)MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, seconds);
}

static size_t eighths_in_use(const kg_http *http)
{
    return 8 * http->traffic.connections / http->traffic.most_connections;
}

static kg_call *open_call(kg_http *http, struct MHD_Connection *connection, const char *method,
                          const char *path)
{
    kg_call *call = malloc(sizeof *call);
    if (!call)
        return NULL;
    *call = (kg_call){
        .exchange = {.scope.budget = kg_service_budget(http->service),
                     .service = http->service,
                     .traffic = &http->traffic},
        .connection = connection,
        .access = &http->settings->access,
        .method = method,
        .path = path,
        .began = seconds_on(CLOCK_MONOTONIC),
        .closing = eighths_in_use(http) >= 7, /* so that the last places keep turning over */
    };
    set_timeout(connection, http->settings->timeout);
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

static void record(kg_http *http, const kg_call *call)
{
    const kg_log_entry entry = {
        .client = MHD_get_connection_info(call->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
                      ->client_addr,
        .method = call->method,
        .path = call->path,
        .status = call->exchange.reply.status,
        .fault = call->refused ? &call->exchange.scope.fault : NULL,
        .seconds = seconds_on(CLOCK_MONOTONIC) - call->began,
    };
    kg_route_traffic *route = &http->traffic.routes[kg_route_number(call->route)];
    if (entry.status)
        kg_traffic_count(route, entry.status);
    if (entry.status && call->lane != KG_POLLING_LANE)
        kg_traffic_time(route, entry.seconds);
    kg_log_request(&http->log, &entry);
}

/* To close a socket with data unread resets it, and a client that is still sending then never sees
 * the refusal. So the rest is read and dropped, while it keeps coming, up to the time-out. */
static void linger(const kg_http *http, struct MHD_Connection *connection)
{
    const double until = seconds_on(CLOCK_MONOTONIC) + http->settings->timeout;
    struct pollfd peer = {
        .fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .events = POLLIN};
    char unwanted[16 << 10];
    while (poll(&peer, 1, LINGER_SECONDS * 1000) == 1 &&
           read(peer.fd, unwanted, sizeof unwanted) > 0 && seconds_on(CLOCK_MONOTONIC) < until)
        continue;
}

static void close_call(void *context, struct MHD_Connection *connection, void **state,
                       enum MHD_RequestTerminationCode reason)
{
    kg_http *http = context;
    kg_call *call = *state;
    if (!call)
        return;
    const bool lingers = call->unread && reason == MHD_REQUEST_TERMINATED_COMPLETED_OK;
    record(http, call);
    kg_scope_close(&call->exchange.scope);
    free(call);
    *state = NULL;
    pthread_mutex_lock(&http->lock);
    if (--http->in_flight == 0)
        pthread_cond_signal(&http->drained);
    pthread_mutex_unlock(&http->lock);
    if (lingers)
        linger(http, connection);
    else if (eighths_in_use(http) == 0)
        set_timeout(connection, IDLE_SECONDS);
}

/* Called with the headers, then for each piece of the body, then once more. A reply on the first
 * call closes the connection, so it is made only where that spares an upload. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    (void)version;
    kg_call *call = *state;
    if (!call) {
        *state = call = open_call(context, connection, method, path);
        if (!call)
            return MHD_NO;
        kg_call_begin(call);
        call->unread = call->refused && (kg_call_header(call, MHD_HTTP_HEADER_EXPECT) ||
                                         kg_call_length(call) > SMALL_BODY);
        return call->unread ? kg_call_respond(call) : MHD_YES;
    }
    if (*size) {
        kg_call_receive(call, bytes, *size);
        *size = 0;
        return MHD_YES;
    }
    kg_call_handle(call);
    return kg_call_respond(call);
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event)
{
    (void)connection;
    (void)state;
    kg_http *http = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        http->traffic.connections++;
    else
        http->traffic.connections--;
}

/* A decoded %00 would cut a name short, and so make it another. It stays as it was written. */
static size_t unescape(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context;
    (void)connection;
    return strstr(text, "%00") ? strlen(text) : MHD_http_unescape(text);
}

static struct MHD_Daemon *start_daemon(kg_http *http, int socket)
{
    const kg_http_settings *settings = http->settings;
    const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                           MHD_USE_ITC | (settings->certificate ? MHD_USE_TLS : 0);
    const struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, socket, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, settings->connections, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, settings->timeout, NULL},
        {settings->certificate ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0,
         (void *)settings->certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)settings->key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    return MHD_start_daemon(flags, 0, NULL, NULL, on_request, http, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_NOTIFY_COMPLETED, close_call, http,
                            MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,
                            MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL, MHD_OPTION_END);
}

kg_http *kg_http_start(int socket, const kg_http_settings *settings, kg_service *service)
{
    kg_http *http = calloc(1, sizeof *http);
    if (!http)
        return NULL;
    http->settings = settings;
    http->service = service;
    http->log.level = settings->log;
    http->traffic.started = seconds_on(CLOCK_REALTIME);
    http->traffic.most_connections = settings->connections;
    pthread_mutex_init(&http->log.lock, NULL);
    pthread_mutex_init(&http->lock, NULL);
    pthread_cond_init(&http->drained, NULL);
    http->daemon = start_daemon(http, socket);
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
