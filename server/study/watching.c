/* The status and the list, which can wait for a change. */
#include "server/study/service_parts.h"

typedef struct {
    kg_scope *scope;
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

static bool read_when_changed(kg_service *service, kg_transaction *read, watch *self, kg_wait wait)
{
    if (wait.seconds == 0)
        return kg_store_read(service->store, self->scope, read, self);

    const struct timespec until =
        kg_service_moment(service, kg_service_now(service).uptime + wait.seconds);
    kg_waiter waiter;
    /* Joining first means that no change can fall between a read and the wait. */
    kg_queue_join(&service->watchers, &waiter, self->name, false);
    bool done = kg_store_read(service->store, self->scope, read, self);
    const int64_t since = wait.since < 0 ? self->revision : wait.since;
    while (done && self->revision <= since && !service->draining &&
           kg_queue_wait(&service->watchers, &waiter, &until))
        done = kg_store_read(service->store, self->scope, read, self);
    kg_queue_leave(&service->watchers, &waiter, false);
    return done;
}

bool kg_service_status(kg_service *service, kg_scope *scope, const char *name, kg_wait wait,
                       kg_study *study)
{
    watch self = {.scope = scope, .name = name, .result = study};
    return read_when_changed(service, read_status, &self, wait);
}

bool kg_service_list(kg_service *service, kg_scope *scope, const kg_query *query,
                     kg_study_page *page)
{
    watch self = {.scope = scope, .query = query, .result = page};
    return read_when_changed(service, read_list, &self, query->wait);
}
