/* Expires leases as they run out, so that a status needs no clock and long polls hear of it. */
#include "server/study/service_parts.h"

#include <math.h>

static const double seconds_between_failures = 1;

static bool expire_due(kg_ledger *ledger, void *context)
{
    (void)context;
    kg_trial_row trial;
    while (kg_db_find_trial(ledger->db, &ledger->study,
                            kg_db_leased_trial(ledger->db, &ledger->study, ledger->now.uptime),
                            &trial)) {
        const kg_trial_status before = trial.status;
        kg_rule_expire(&trial);
        kg_ledger_update(ledger, before, &trial);
    }
    return true;
}

static bool read_first_lease(kg_db *db, void *context)
{
    kg_lease *lease = context;
    if (!kg_db_first_lease(db, lease))
        lease->deadline = INFINITY;
    return true;
}

/* Returns the uptime at which to look again. */
static double reap_once(kg_service *service)
{
    kg_scope scope = {0};
    kg_lease lease;
    kg_study study;
    bool done = kg_store_read(service->store, &scope, read_first_lease, &lease);
    const double now = kg_service_now(service).uptime;
    if (done && lease.deadline <= now)
        done = kg_service_open(service, &scope, lease.study, &study) &&
               kg_service_write(service, &scope, &study, expire_due, NULL);
    kg_scope_close(&scope);
    return done ? lease.deadline : now + seconds_between_failures;
}

void *kg_reap(void *context)
{
    kg_service *service = context;
    kg_waiter waiter;
    kg_queue_join(&service->reapers, &waiter, NULL, false);
    while (!service->draining) {
        service->next_expiry = INFINITY; /* any lease set from here on wakes it again */
        const double next = reap_once(service);
        service->next_expiry = next;
        const struct timespec until = kg_service_moment(service, next);
        (void)kg_queue_wait(&service->reapers, &waiter, &until);
    }
    kg_queue_leave(&service->reapers, &waiter, false);
    return NULL;
}
