#include "server/study/service_parts.h"

#include <math.h>
#include <stdlib.h>

static double monotonic_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

kg_now kg_service_now(const kg_service *service)
{
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    return (kg_now){wall.tv_sec * INT64_C(1000000) + wall.tv_nsec / 1000,
                    monotonic_seconds() - service->started};
}

struct timespec kg_service_moment(const kg_service *service, double uptime)
{
    const double seconds = fmin(service->started + uptime, INT32_MAX), whole = floor(seconds);
    return (struct timespec){(time_t)whole, (long)((seconds - whole) * 1e9)};
}

static void drop_caches(void *context)
{
    kg_service *service = context;
    kg_model_cache_clear(&service->models);
    kg_spec_cache_clear(&service->specs);
}

kg_service *kg_service_create(const kg_service_settings *settings, kg_error *error)
{
    (void)kg_fail(error, KG_NO_MEMORY, "out of memory or threads");
    kg_service *service = calloc(1, sizeof *service);
    if (!service)
        return NULL;
    service->budget =
        (kg_budget){.total = settings->memory, .drop_caches = drop_caches, .owner = service};
    service->store = kg_store_open(settings->database, error);
    service->compute = service->store ? kg_compute_create(settings->threads) : NULL;
    service->started = monotonic_seconds();
    service->reaping =
        service->compute && pthread_create(&service->reaper, NULL, kg_reap, service) == 0;
    if (service->reaping)
        return service;
    kg_service_destroy(service);
    return NULL;
}

void kg_service_drain(kg_service *service)
{
    service->draining = true;
    kg_queue_wake(&service->watchers, NULL);
    kg_queue_wake(&service->reapers, NULL);
}

void kg_service_destroy(kg_service *service)
{
    kg_service_drain(service);
    if (service->reaping)
        pthread_join(service->reaper, NULL);
    kg_compute_destroy(service->compute);
    kg_store_close(service->store);
    drop_caches(service);
    free(service);
}

kg_budget *kg_service_budget(kg_service *service)
{
    return &service->budget;
}

kg_service_load kg_service_measure(kg_service *service)
{
    return (kg_service_load){kg_compute_measure(service->compute),
                             kg_store_measure(service->store)};
}

bool kg_refuse_unknown_study(kg_scope *scope, const char *name)
{
    return KG_REFUSE(scope, KG_FAULT_UNKNOWN_STUDY, NULL,
                     "there is no study \"%.128s\"; create it with PUT, or see GET /v1/studies for "
                     "those that exist",
                     name);
}

bool kg_refuse_stale(kg_scope *scope)
{
    return KG_REFUSE(scope, KG_FAULT_STALE, NULL,
                     "the study changed each time this request was about to finish; send it again");
}

typedef struct {
    kg_service *service;
    kg_scope *scope;
    const char *name;
    kg_reading_work *work;
    void *context;
    kg_study *study;
} reading;

static bool run_reading(kg_db *db, void *context)
{
    const reading *self = context;
    kg_spec_cache *cache = &self->service->specs;
    kg_study *study = self->study;
    if (!kg_db_find_study(db, self->name, study))
        return kg_refuse_unknown_study(self->scope, self->name);
    study->spec = kg_spec_cache_find(cache, self->scope, study->spec_tag);
    if (!study->spec)
        study->spec = kg_spec_cache_add(cache, self->scope, study->spec_tag, kg_db_spec(db, study));
    return !self->work || self->work(db, study, self->context);
}

bool kg_service_read(kg_service *service, kg_scope *scope, const char *name, kg_reading_work *work,
                     void *context, kg_study *study)
{
    return kg_store_read(service->store, scope, run_reading,
                         &(reading){service, scope, name, work, context, study});
}

bool kg_service_open(kg_service *service, kg_scope *scope, const char *name, kg_study *study)
{
    return kg_service_read(service, scope, name, NULL, NULL, study);
}

static bool read_numbers(kg_db *db, const kg_study *study, void *context)
{
    *(kg_numbers *)context = kg_db_numbers(db, study, 0);
    return true;
}

bool kg_service_snapshot(kg_service *service, kg_scope *scope, const char *name,
                         kg_snapshot *snapshot)
{
    return kg_service_read(service, scope, name, read_numbers, &snapshot->numbers,
                           &snapshot->study);
}

typedef struct {
    kg_service *service;
    const kg_study *opened;
    kg_writing_work *work;
    void *context;
    kg_ledger ledger;
    int64_t earlier_tag;
} writing;

static bool run_writing(kg_db *db, void *context)
{
    writing *self = context;
    const kg_study *opened = self->opened;
    kg_ledger *ledger = &self->ledger;
    ledger->db = db;
    ledger->now = kg_service_now(self->service);
    const bool exists = kg_db_find_study(db, opened->name, &ledger->study);
    if (opened->spec && !exists)
        return kg_refuse_unknown_study(ledger->scope, opened->name);
    if (opened->spec && ledger->study.spec_tag != opened->spec_tag)
        return kg_refuse_stale(ledger->scope);
    self->earlier_tag = ledger->study.spec_tag;
    ledger->study.spec = opened->spec;
    if (!self->work(ledger, self->context))
        return false;
    kg_ledger_close(ledger);
    return true;
}

bool kg_service_write(kg_service *service, kg_scope *scope, kg_study *study, kg_writing_work *work,
                      void *context)
{
    writing self = {service, study, work, context,
                    .ledger = {.scope = scope, .first_deadline = INFINITY}};
    if (!kg_store_write(service->store, scope, run_writing, &self))
        return false;
    kg_scope_overdraw(scope); /* a refusal from here on would say that nothing had changed */
    *study = self.ledger.study;
    if (study->spec_tag != self.earlier_tag)
        kg_spec_cache_drop(&service->specs, self.earlier_tag);
    if (self.ledger.changed)
        kg_queue_wake(&service->watchers, study->name);
    if (self.ledger.first_deadline < service->next_expiry)
        kg_queue_wake(&service->reapers, NULL);
    return true;
}
