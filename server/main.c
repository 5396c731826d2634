#include "server/http/http.h"
#include "server/http/listener.h"
#include "server/options.h"
#include "server/secrets.h"
#include "server/store/backup.h"

#include <errno.h>
#include <malloc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum { KEPT_BYTES = 32 << 20, QUIET_SECONDS = 2 };

static int fail(const char *action, const char *subject, const char *reason)
{
    (void)fprintf(stderr, "krigd: cannot %s %s: %s\n", action, subject, reason);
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

static int serve(const kg_options *options, const kg_listener *listener)
{
    kg_error error;
    kg_service *service = kg_service_create(&options->service, &error);
    if (!service)
        return fail("open", options->service.database, error.message);
    const bool secure = options->http.certificate != NULL;
    kg_http *http = kg_http_start(listener->socket, &options->http, service);
    if (http) {
        (void)fprintf(stderr, "listening on http%s://%s\n", secure ? "s" : "", listener->authority);
        (void)sd_notify(0, "READY=1");
        wait_for_stop(http);
        (void)sd_notify(0, "STOPPING=1");
        kg_http_stop(http);
    }
    kg_service_destroy(service);
    if (http)
        return EXIT_SUCCESS;
    return fail("serve on", options->listen,
                secure ? "--tls-cert and --tls-key must be a matching pair, in PEM with no password"
                       : "out of resources");
}

static int run_daemon(kg_options *options)
{
    tune_process(options->service.threads);
    kg_scopes_init();
    if (!catch_stop_signals())
        return fail("catch", "signals", strerror(errno));
    kg_error error;
    kg_listener listener;
    if (kg_listen(options->listen, &listener, &error) != KG_OK)
        return fail("listen on", options->listen, error.message);
    kg_arena secrets = {0};
    const int status = kg_secrets_load(&secrets, options, !listener.loopback, &error) == KG_OK
                           ? serve(options, &listener)
                           : fail("set up", "access", error.message);
    kg_arena_clear(&secrets);
    return status;
}

int main(int argc, char **argv)
{
    kg_options options = kg_options_parse(argc, argv);
    umask(S_IRWXG | S_IRWXO);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    if (!options.backup)
        return run_daemon(&options);
    kg_error error;
    return kg_backup(options.service.database, options.backup, &error)
               ? EXIT_SUCCESS
               : fail("back up", options.service.database, error.message);
}
