#include "server/http/access.h"
#include "server/http/http.h"
#include "server/http/listener.h"
#include "server/options.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { KEPT_BYTES = 32 << 20, QUIET_SECONDS = 2 };

static int fail(const char *action, const char *subject, const kg_error *error)
{
    (void)fprintf(stderr, "krigd: cannot %s %s: %s\n", action, subject, error->message);
    return EXIT_FAILURE;
}

static void tune_process(size_t threads)
{
    /* By default glibc returns an ask's matrices to the kernel, and faults them in for the next. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    mallopt(M_ARENA_MAX, (int)threads + 1);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        (void)setrlimit(RLIMIT_NOFILE, &files);
    }
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

/* OpenBLAS starts threads before main, and they block no signal. So a handler has to pass it on. */
static int stop_pipe[2];

static void on_stop_signal(int number)
{
    (void)number;
    const int saved = errno;
    (void)!write(stop_pipe[1], "", 1);
    errno = saved;
}

static bool catch_stop_signals(void)
{
    /* A second signal of the same kind ends the process at once. */
    const struct sigaction action = {.sa_handler = on_stop_signal,
                                     .sa_flags = (int)(SA_RESTART | SA_RESETHAND)};
    return pipe(stop_pipe) == 0 && sigaction(SIGTERM, &action, NULL) == 0 &&
           sigaction(SIGINT, &action, NULL) == 0;
}

/* Meanwhile, gives the kept memory back whenever the requests have ceased. */
static void wait_for_stop(kg_http *http)
{
    size_t seen = 0, trimmed = 0;
    struct pollfd stop = {.fd = stop_pipe[0], .events = POLLIN};
    while (poll(&stop, 1, QUIET_SECONDS * 1000) <= 0) {
        const size_t requests = kg_http_requests(http);
        if (requests == seen && requests != trimmed) {
            malloc_trim(0);
            trimmed = requests;
        }
        seen = requests;
    }
}

static int serve(const kg_options *options, const kg_listener *listener, const char *token)
{
    kg_error error;
    kg_service *service = kg_service_create(options->database, options->threads, &error);
    if (!service)
        return fail("open", options->database, &error);
    kg_http *http = kg_http_start(listener->socket, token, service);
    if (http) {
        (void)fprintf(stderr, "listening on http://%s\n", listener->authority);
        wait_for_stop(http);
        kg_http_stop(http);
    }
    kg_service_destroy(service);
    return http ? EXIT_SUCCESS : fail("serve", options->listen, &(kg_error){"out of resources"});
}

int main(int argc, char **argv)
{
    kg_options options = kg_options_parse(argc, argv);
    tune_process(options.threads);
    kg_scopes_init();
    if (!catch_stop_signals())
        return fail("catch", "signals", &(kg_error){"out of resources"});

    kg_error error;
    kg_listener listener;
    if (kg_listen(options.listen, &listener, &error) != KG_OK)
        return fail("listen on", options.listen, &error);

    char beside_database[PATH_MAX];
    if (!listener.loopback && !options.token && !options.token_file) {
        (void)snprintf(beside_database, sizeof beside_database, "%s-token", options.database);
        options.token_file = beside_database;
        (void)fprintf(stderr, "clients need the bearer token in %s\n", beside_database);
    }
    if (!options.token_file)
        return serve(&options, &listener, options.token);
    char *token = kg_token_from_file(options.token_file, &error);
    const int status =
        token ? serve(&options, &listener, token) : fail("read", options.token_file, &error);
    free(token);
    return status;
}
