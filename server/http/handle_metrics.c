/* Prometheus's text format. No label needs escaping: each is a constant or a study's name. */
#include "api/number.h"
#include "server/http/handlers.h"
#include "server/http/routes.h"

#include <dirent.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    kg_text *out;
    const char *name;
} family;

static family begin(kg_text *out, const char *name, const char *type, const char *help)
{
    kg_put(out, kg_format(out->arena, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type));
    return (family){out, name};
}

typedef struct {
    const char *name, *value;
} label;

/* Leaves out NaN, and a label that has no name. */
static void sample(family of, const char *suffix, label first, label second, double value)
{
    if (isnan(value))
        return;
    kg_put(of.out, of.name);
    kg_put(of.out, suffix);
    const label labels[] = {first, second};
    for (size_t l = 0; l < 2 && labels[l].name; l++) {
        kg_put_char(of.out, l ? ',' : '{');
        kg_put(of.out, labels[l].name);
        kg_put(of.out, "=\"");
        kg_put(of.out, labels[l].value);
        kg_put_char(of.out, '"');
    }
    kg_put(of.out, first.name ? "} " : " ");
    kg_put_number(of.out, value);
    kg_put_char(of.out, '\n');
}

static const label none = {0};

static void gauge(kg_text *out, const char *name, double value, const char *help)
{
    sample(begin(out, name, "gauge", help), "", none, none, value);
}

static void counter(kg_text *out, const char *name, double value, const char *help)
{
    sample(begin(out, name, "counter", help), "", none, none, value);
}

static void put_durations(family of, label route, const kg_route_traffic *traffic)
{
    double count = 0;
    for (size_t b = 0; b < KG_DURATION_BUCKETS; b++) {
        const double edge = kg_duration_buckets[b];
        count += (double)traffic->durations[b];
        sample(of, "_bucket", route,
               (label){"le", isinf(edge) ? "+Inf" : kg_format(of.out->arena, "%g", edge)}, count);
    }
    sample(of, "_sum", route, none, (double)traffic->microseconds / 1e6);
    sample(of, "_count", route, none, count);
}

static void put_traffic(kg_text *out, const kg_traffic *traffic)
{
    family of = begin(out, "krigd_http_requests_total", "counter", "Requests answered.");
    for (size_t r = 0; r < KG_MOST_ROUTES; r++)
        for (unsigned status = 0; status < KG_HTTP_STATUSES; status++)
            if (traffic->routes[r].replies[status])
                sample(of, "", (label){"route", kg_route_label(r)},
                       (label){"code", kg_format(out->arena, "%u", status)},
                       (double)traffic->routes[r].replies[status]);
    of = begin(out, "krigd_http_request_duration_seconds", "histogram",
               "From the headers to the end of the reply, for all but long polls.");
    for (size_t r = 0; r < KG_MOST_ROUTES; r++)
        if (traffic->routes[r].microseconds)
            put_durations(of, (label){"route", kg_route_label(r)}, &traffic->routes[r]);
    gauge(out, "krigd_http_connections", (double)traffic->connections, "Open connections.");
    gauge(out, "krigd_http_connections_limit", (double)traffic->most_connections,
          "The value of --connections.");
    gauge(out, "krigd_long_polls", (double)traffic->lanes[KG_POLLING_LANE],
          "Requests that wait for a change.");
}

static void put_load(kg_text *out, kg_service *service)
{
    const kg_service_load load = kg_service_measure(service);
    const kg_budget *budget = kg_service_budget(service);
    gauge(out, "krigd_computations_running", (double)load.compute.running,
          "Fits, searches and predictions in progress.");
    gauge(out, "krigd_computations_waiting", (double)load.compute.waiting,
          "Those that wait for a core.");
    gauge(out, "krigd_memory_reserved_bytes", (double)budget->reserved,
          "Reserved by requests and caches.");
    gauge(out, "krigd_memory_budget_bytes", (double)budget->total, "The value of --memory.");
    counter(out, "krigd_store_commits_total", (double)load.store.commits,
            "Commits, each of one request or more.");
    counter(out, "krigd_store_failures_total", (double)load.store.failures,
            "Commits in which the database or its disk failed.");
    gauge(out, "krigd_store_size_bytes", (double)load.store.size, "The database and its log.");
    gauge(out, "krigd_store_free_bytes", (double)load.store.free, "Room on the database's disk.");
}

/* A study with a best trial has one objective, and that is its first output. */
static double best_value(kg_scope *scope, const kg_study *study)
{
    if (!study->best)
        return NAN;
    kg_scratch_begin(scope);
    json_t *results = json_object_get(kg_json_load(study->best), "results");
    const double value = json_number_value(json_object_iter_value(json_object_iter(results)));
    kg_scratch_end(scope);
    return value;
}

static void put_studies(kg_scope *scope, kg_text *out, const kg_study_page *page)
{
    const kg_study *const first = page->studies, *const end = first + page->count;
    gauge(out, "krigd_studies", (double)page->count, "Studies that exist.");
    family of = begin(out, "krigd_study_trials", "gauge", "Trials, by status.");
    for (const kg_study *study = first; study < end; study++)
        for (size_t s = 0; s < KG_STATUSES; s++)
            sample(of, "", (label){"study", study->name}, (label){"status", kg_status_names[s]},
                   (double)study->counts[s]);
    of = begin(out, "krigd_study_paused", "gauge", "1 if the study is paused.");
    for (const kg_study *study = first; study < end; study++)
        sample(of, "", (label){"study", study->name}, none, study->state == KG_PAUSED);
    of = begin(out, "krigd_study_best_value", "gauge", "The objective of the best trial.");
    for (const kg_study *study = first; study < end; study++)
        sample(of, "", (label){"study", study->name}, none, best_value(scope, study));
    of = begin(out, "krigd_study_last_tell_timestamp_seconds", "gauge",
               "When the latest result came.");
    for (const kg_study *study = first; study < end; study++)
        sample(of, "", (label){"study", study->name}, none,
               study->last_tell_at ? (double)study->last_tell_at / 1e6 : NAN);
}

static double resident_bytes(void)
{
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return NAN;
    char line[128], *second_field = NULL;
    if (fgets(line, sizeof line, file))
        (void)strtod(line, &second_field);
    (void)fclose(file);
    return second_field ? strtod(second_field, NULL) * (double)sysconf(_SC_PAGESIZE) : NAN;
}

static double open_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return NAN;
    double count = -1; /* for the folder's own */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    (void)closedir(folder);
    return count;
}

static void put_process(kg_text *out, double started)
{
    sample(begin(out, "krigd_build_info", "gauge", "The version of krigd."), "",
           (label){"version", KG_VERSION}, none, 1);
    gauge(out, "process_start_time_seconds", started, "When the daemon started.");
    counter(out, "process_cpu_seconds_total", (double)clock() / CLOCKS_PER_SEC, "CPU time used.");
    gauge(out, "process_resident_memory_bytes", resident_bytes(), "Resident memory.");
    gauge(out, "process_open_fds", open_descriptors(), "Open file descriptors.");
}

bool kg_handle_metrics(kg_exchange *x)
{
    kg_study_page page;
    if (!kg_service_list(x->service, &x->scope, &(kg_query){.limit = SIZE_MAX}, &page))
        return false;
    kg_text *out = &x->reply.text;
    x->reply.content_type = "text/plain; version=0.0.4; charset=utf-8";
    put_process(out, x->traffic->started);
    put_traffic(out, x->traffic);
    put_load(out, x->service);
    put_studies(&x->scope, out, &page);
    return true;
}
