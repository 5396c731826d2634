/* Everything that can be done to a study. Locks and transactions stay behind this interface.
 *
 * A request first opens its study, to decode its body by the spec. If the spec has changed by the
 * time it is used, the call fails with KG_FAULT_STALE, and the request should start again. */
#ifndef KG_SERVER_STUDY_SERVICE_H
#define KG_SERVER_STUDY_SERVICE_H

#include "api/ask.h"
#include "api/study.h"
#include "api/tell.h"
#include "server/store/trials.h"
#include "server/study/compute.h"

typedef struct kg_service kg_service;

typedef struct {
    const char *database;
    size_t threads, memory;
} kg_service_settings;

kg_service *kg_service_create(const kg_service_settings *settings, kg_error *error);
/* Ends every long poll, now and from now on. */
void kg_service_drain(kg_service *service);
void kg_service_destroy(kg_service *service);

/* For the scopes of its requests. */
kg_budget *kg_service_budget(kg_service *service);

typedef struct {
    kg_compute_load compute;
    kg_store_usage store;
} kg_service_load;
kg_service_load kg_service_measure(kg_service *service);

/* Loads a study with its decoded spec. */
bool kg_service_open(kg_service *service, kg_scope *scope, const char *name, kg_study *study);

/* A study and all its trials as numbers, at one revision. */
typedef struct {
    kg_study study;
    kg_numbers numbers;
} kg_snapshot;
bool kg_service_snapshot(kg_service *service, kg_scope *scope, const char *name,
                         kg_snapshot *snapshot);

/* Each study that these return has the text of its spec. */
bool kg_service_status(kg_service *service, kg_scope *scope, const char *name, kg_wait wait,
                       kg_study *study);
bool kg_service_put(kg_service *service, kg_scope *scope, const char *name, const kg_spec *spec,
                    bool may_create, kg_study *study, bool *created);
/* `spec` is NULL to keep the present one, and `state` may be unsaid. */
bool kg_service_edit(kg_service *service, kg_scope *scope, kg_study *study, const kg_spec *spec,
                     kg_study_state state);

bool kg_service_list(kg_service *service, kg_scope *scope, const kg_query *query,
                     kg_study_page *page);
bool kg_service_delete(kg_service *service, kg_scope *scope, const char *name, const char *confirm);

bool kg_service_ask(kg_service *service, kg_scope *scope, const kg_study *study, const kg_ask *ask,
                    kg_answer *answer);
bool kg_service_tell(kg_service *service, kg_scope *scope, const kg_study *study,
                     const kg_tell *tell, bool dry_run, kg_receipt *receipt);

bool kg_service_trials(kg_service *service, kg_scope *scope, const char *name,
                       const kg_trial_filter *filter, kg_study *study, kg_trial_page *page);
bool kg_service_trial(kg_service *service, kg_scope *scope, const char *name, int64_t id,
                      kg_study *study, kg_trial_row *trial);
bool kg_service_correct(kg_service *service, kg_scope *scope, const kg_study *study, int64_t id,
                        const kg_record *correction, kg_trial_row *trial);
bool kg_service_heartbeat(kg_service *service, kg_scope *scope, const kg_study *study, int64_t id,
                          double lease_seconds, kg_trial_row *trial);

#endif
