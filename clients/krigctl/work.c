#include "clients/krigctl/work.h"

#include "clients/krigctl/console.h"
#include "clients/krigctl/invocation.h"
#include "clients/krigctl/slot.h"
#include "clients/krigctl/stop.h"
#include "clients/krigctl/summary.h"

#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_LEASE_SECONDS = 120, REDRAW_SECONDS = 1 };
static const kc_request glance = {.method = "GET", .in_passing = true};

typedef struct {
    kc_crew *crew;
    size_t number;
    pthread_t thread;
} job;

static void *run_job(void *context)
{
    const job *self = context;
    kc_slot_run(self->crew, self->number);
    return NULL;
}

static const char *own_label(kg_arena *arena)
{
    char host[HOST_NAME_MAX + 1] = "";
    (void)gethostname(host, sizeof host - 1);
    return kg_format(arena, "%s:%d", host, (int)getpid());
}

static double choose_lease(const kc_arguments *arguments, const json_t *spec)
{
    const double of_study = json_number_value(json_object_get(spec, "lease_seconds"));
    if (arguments->text[KC_LEASE])
        return arguments->number[KC_LEASE];
    return of_study > 0 ? of_study : DEFAULT_LEASE_SECONDS;
}

static bool prepare(kg_scope *scope, const kc_link *link, kc_crew *crew)
{
    kg_arena *arena = &scope->arena;
    const kc_arguments *arguments = crew->arguments;
    json_t *status;
    if (!kc_call_json(scope, link, (kc_request){.method = "GET"}, &status))
        return false;
    crew->spec = json_object_get(status, "spec");
    crew->worker = arguments->text[KC_WORKER] ? arguments->text[KC_WORKER] : own_label(arena);
    crew->key = arguments->text[KC_KEY] ? arguments->text[KC_KEY] : kc_fresh_key(arena);
    crew->lease_seconds = choose_lease(arguments, crew->spec);
    if (!*crew->key)
        return KC_FAIL(scope, "--key is empty, as from a shell variable that is not set");
    return kc_placeholders_check(scope, arguments, crew->spec) &&
           kc_spool_open(scope, arguments->text[KC_SPOOL], status, &crew->spool) &&
           kc_spool_flush(scope, &crew->spool, link);
}

static void show_progress_until_done(kg_scope *scope, const kc_link *link, pthread_t thread)
{
    struct timespec deadline;
    do {
        const kg_mark mark = kg_arena_mark(&scope->arena);
        json_t *status;
        if (!kc_stop_signal() && kc_call_json(scope, link, glance, &status))
            kc_show_bar(kc_describe_progress(&scope->arena, status));
        kg_arena_release(&scope->arena, mark);
        (void)clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += REDRAW_SECONDS;
    } while (pthread_timedjoin_np(thread, NULL, &deadline) != 0);
}

static void run_jobs(kg_scope *scope, const kc_link *link, kc_crew *crew)
{
    const size_t wanted = (size_t)crew->arguments->number[KC_JOBS];
    job *jobs = KG_NEW(&scope->arena, job, wanted);
    size_t started = 0;
    for (; started < wanted; started++) {
        jobs[started] = (job){.crew = crew, .number = started};
        const int error = pthread_create(&jobs[started].thread, NULL, run_job, &jobs[started]);
        if (error) {
            kc_say("cannot run more than %zu jobs: %s", started, strerror(error));
            crew->halted = true;
            break;
        }
    }
    const bool watched = isatty(STDERR_FILENO) && !kg_same_text(getenv("TERM"), "dumb");
    for (size_t j = 0; j < started; j++) {
        if (watched)
            show_progress_until_done(scope, link, jobs[j].thread);
        else
            pthread_join(jobs[j].thread, NULL);
    }
    kc_show_bar("");
}

bool kc_work(kg_scope *scope, const kc_link *link, const kc_arguments *arguments)
{
    kc_crew crew = {.arguments = arguments};
    if (!prepare(scope, link, &crew))
        return false;
    kc_catch_stop();
    (void)signal(SIGPIPE, SIG_IGN); /* a reader of our output that leaves must not cost a result */
    (void)signal(SIGCHLD, SIG_DFL); /* a parent may have set it so that there is no status to get */
    run_jobs(scope, link, &crew);
    if (crew.halted)
        return KC_FAIL(scope, "stopped before the study ended");
    json_t *status;
    if (kc_call_json(scope, link, glance, &status))
        kc_say("%s", kc_describe_study(&scope->arena, status));
    return true;
}
