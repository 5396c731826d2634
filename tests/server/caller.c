#include "tests/server/caller.h"

#include "tests/check_main.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

kg_service *service;
bool client_has_left;

typedef struct {
    kg_exchange exchange;
    kg_handler *handler;
    const char *body;
} request;

static bool has_left(void *connection)
{
    (void)connection;
    return client_has_left;
}

static bool run(void *context)
{
    request *self = context;
    kg_exchange *x = &self->exchange;
    kg_text upload = {.arena = &x->scope.arena};
    kg_put(&upload, self->body);
    x->reply = (kg_reply){.status = 200, .text.arena = &x->scope.arena};
    return kg_body_decode(&x->scope, &upload, NULL, NULL, &x->body) && self->handler(x);
}

outcome call(kg_handler *handler, const char *body)
{
    request self = {{.service = service, .rank = KG_OWNER, .name = "s", .id = 1}, handler, body};
    kg_scope *scope = &self.exchange.scope;
    scope->client.has_left = has_left;
    const bool done = kg_scope_try(scope, run, &self);
    kg_scope_close(scope);
    return (outcome){done ? self.exchange.reply.status : kg_fault_kinds[scope->fault.code].status,
                     scope->fault.code};
}

const char *make_database_folder(void)
{
    char folder[] = "/tmp/krigd-test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    return kg_format(arena, "%s/db", folder);
}

bool open_service(const char *database)
{
    kg_error error;
    kg_scopes_init();
    service = kg_service_create(&(kg_service_settings){database, .threads = 1}, &error);
    return service != NULL;
}

void close_service(void)
{
    if (service)
        kg_service_destroy(service);
    service = NULL;
}

void remove_database(const char *database)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-journal", "-lock"};
    for (size_t s = 0; s < COUNT_OF(suffixes); s++)
        (void)unlink(kg_format(arena, "%s%s", database, suffixes[s]));
}

void remove_database_folder(const char *database)
{
    remove_database(database);
    ck_assert_int_eq(rmdir(dirname(kg_copy_text(arena, database))), 0);
}
