/* What the files of the service share. */
#ifndef KG_SERVER_STUDY_SERVICE_PARTS_H
#define KG_SERVER_STUDY_SERVICE_PARTS_H

#include "server/study/ledger.h"
#include "server/study/model_cache.h"
#include "server/study/queue.h"
#include "server/study/service.h"
#include "server/study/spec_cache.h"

#include <stdatomic.h>

struct kg_service {
    kg_store *store;
    kg_compute *compute;
    kg_budget budget;
    kg_spec_cache specs;
    kg_model_cache models;
    kg_queue askers, fitters, watchers, reapers;
    double started; /* CLOCK_MONOTONIC, in seconds */
    atomic_bool draining;

    pthread_t reaper;
    bool reaping;
    _Atomic double next_expiry; /* the uptime until which the reaper sleeps */
};

kg_now kg_service_now(const kg_service *service);
struct timespec kg_service_moment(const kg_service *service, double uptime);

/* Runs work on a study with its decoded spec, in a read transaction. */
typedef bool kg_reading_work(kg_db *db, const kg_study *study, void *context);
bool kg_service_read(kg_service *service, kg_scope *scope, const char *name, kg_reading_work *work,
                     void *context, kg_study *study);

/* Runs work in a write transaction, and then wakes all who wait for the change. `study` holds the
 * name, and afterwards the study as it was committed. If it was opened, its spec must still be the
 * current one; if not, the study need not even exist. */
typedef bool kg_writing_work(kg_ledger *ledger, void *context);
bool kg_service_write(kg_service *service, kg_scope *scope, kg_study *study, kg_writing_work *work,
                      void *context);

bool kg_refuse_unknown_study(kg_scope *scope, const char *name);
bool kg_refuse_stale(kg_scope *scope);

/* The thread that expires leases, until the service drains. */
void *kg_reap(void *context);

#endif
