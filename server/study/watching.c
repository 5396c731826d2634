/* The status and the list, which can wait for a change. */
#include "server/study/service_parts.h"

#include <math.h>

enum { SECONDS_BETWEEN_CHECKS = 2 }; /* of whether the client is still there */

typedef struct {
    kg_service *service;
    kg_scope *scope;
    kg_transaction *read;
    const char *name; /* NULL for the list */
    const kg_query *query;
    void *result;
    int64_t revision; /* of the result */
} watch;

static bool read_status(kg_db *db, void *context)
{
    watch *self = context;
    kg_study *study = self->result;
    if (!kg_db_find_study(db, self->name, study))
        return kg_refuse_unknown_study(self->scope, self->name);
    study->spec_text = kg_db_spec(db, study);
    self->revision = study->revision;
    return true;
}

static bool read_list(kg_db *db, void *context)
{
    watch *self = context;
    const kg_query *query = self->query;
    kg_study_page *page = self->result;
    kg_db_list_studies(db, query->after_study, query->limit ? query->limit : KG_PAGE_SIZE, page);
    self->revision = page->revision;
    return true;
}

/* Holds no memory meanwhile. False once the time is up, or nobody is left to hear of a change. */
static bool wait_for_news(kg_service *service, kg_scope *scope, kg_waiter *waiter, double deadline)
{
    bool woken = false;
    kg_scope_settle(scope);
    for (double now; !woken && !service->draining && kg_require_client(scope) &&
                     (now = kg_service_now(service).uptime) < deadline;) {
        const struct timespec until =
            kg_service_moment(service, fmin(deadline, now + SECONDS_BETWEEN_CHECKS));
        woken = kg_queue_wait(&service->watchers, waiter, &until);
    }
    kg_expect(scope, 0);
    return woken;
}

static bool read_now(void *context)
{
    watch *self = context;
    return kg_store_read(self->service->store, self->scope, self->read, self);
}

static bool read_when_changed(watch *self, kg_wait wait)
{
    kg_service *service = self->service;
    kg_scope *scope = self->scope;
    if (wait.seconds == 0)
        return read_now(self);

    const double deadline = kg_service_now(service).uptime + wait.seconds;
    kg_mark const mark = kg_arena_mark(&scope->arena);
    kg_waiter waiter;
    /* Joining first means that no change can fall between a read and the wait. */
    kg_queue_join(&service->watchers, &waiter, self->name, false);
    bool done = kg_scope_persist(scope, read_now, self);
    const int64_t since = wait.since < 0 ? self->revision : wait.since;
    for (bool waiting = true; done && waiting && self->revision <= since;) {
        kg_arena_release(&scope->arena, mark);
        waiting = wait_for_news(service, scope, &waiter, deadline);
        done = kg_scope_persist(scope, read_now, self);
    }
    kg_queue_leave(&service->watchers, &waiter, false);
    return done;
}

bool kg_service_status(kg_service *service, kg_scope *scope, const char *name, kg_wait wait,
                       kg_study *study)
{
    watch self = {service, scope, read_status, .name = name, .result = study};
    return read_when_changed(&self, wait);
}

bool kg_service_list(kg_service *service, kg_scope *scope, const kg_query *query,
                     kg_study_page *page)
{
    watch self = {service, scope, read_list, .query = query, .result = page};
    return read_when_changed(&self, query->wait);
}
