/* Reading trials, correcting them, and keeping them alive. */
#include "server/study/service_parts.h"

#include <inttypes.h>

typedef struct {
    kg_scope *scope;
    const kg_trial_filter *filter;
    kg_trial_page *page;
} listing;

static bool list_trials(kg_db *db, const kg_study *study, void *context)
{
    const listing *self = context;
    kg_db_list_trials(db, study, self->filter, self->page);
    return kg_afford(self->scope, kg_trials_bytes(study->spec, &self->page->trials),
                     "a page of so many trials");
}

bool kg_service_trials(kg_service *service, kg_scope *scope, const char *name,
                       const kg_trial_filter *filter, kg_study *study, kg_trial_page *page)
{
    return kg_service_read(service, scope, name, list_trials, &(listing){scope, filter, page},
                           study);
}

typedef struct {
    kg_scope *scope;
    int64_t id;
    kg_trial_row *trial;
    const kg_record *correction;
    double lease_seconds;
} one_trial;

static bool load(kg_db *db, const kg_study *study, void *context)
{
    const one_trial *self = context;
    return kg_require_trial(db, self->scope, study, self->id, NULL, self->trial);
}

bool kg_service_trial(kg_service *service, kg_scope *scope, const char *name, int64_t id,
                      kg_study *study, kg_trial_row *trial)
{
    one_trial self = {.scope = scope, .id = id, .trial = trial};
    return kg_service_read(service, scope, name, load, &self, study);
}

static bool correct(kg_ledger *ledger, void *context)
{
    one_trial *self = context;
    if (!load(ledger->db, &ledger->study, self))
        return false;
    const kg_trial_row before = *self->trial;
    if (!kg_rule_correct(self->scope, ledger->study.spec, self->correction, ledger->now,
                         self->trial))
        return false;
    if (self->trial->history != before.history)
        kg_ledger_update(ledger, before.status, self->trial);
    return true;
}

bool kg_service_correct(kg_service *service, kg_scope *scope, const kg_study *study, int64_t id,
                        const kg_record *correction, kg_trial_row *trial)
{
    one_trial self = {.scope = scope, .id = id, .trial = trial, .correction = correction};
    kg_study after = *study;
    return kg_service_write(service, scope, &after, correct, &self);
}

static bool keep_alive(kg_ledger *ledger, void *context)
{
    one_trial *self = context;
    if (!load(ledger->db, &ledger->study, self))
        return false;
    if (self->trial->status == KG_STATUS_CANCELLED)
        return KG_REFUSE(self->scope, KG_FAULT_CANCELLED, NULL,
                         "trial %" PRId64 " was cancelled; stop running it, and ask for another",
                         self->id);
    kg_ledger_renew(ledger, self->trial, self->lease_seconds);
    return true;
}

bool kg_service_heartbeat(kg_service *service, kg_scope *scope, const kg_study *study, int64_t id,
                          double lease_seconds, kg_trial_row *trial)
{
    one_trial self = {.scope = scope, .id = id, .trial = trial, .lease_seconds = lease_seconds};
    kg_study after = *study;
    return kg_service_write(service, scope, &after, keep_alive, &self);
}
