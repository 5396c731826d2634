#include "api/scope.h"

#include <jansson.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALLOWANCE = 64 << 10, /* for all the small things that no estimate counts */
    LARGE = 16 << 20,
};

struct kg_deferred {
    kg_deferred *next;
    void (*release)(void *resource);
    void *resource;
};

/* Jansson's allocator takes no context. */
static _Thread_local kg_arena *json_arena;

static void *allocate_json(size_t size)
{
    return kg_alloc(json_arena, 1, size);
}

static void leave_to_arena(void *memory)
{
    (void)memory;
}

void kg_scopes_init(void)
{
    json_set_alloc_funcs(allocate_json, leave_to_arena);
    json_object_seed(0);
}

typedef struct {
    bool (*work)(void *context);
    void *context;
} attempt;

static kg_status run_attempt(void *context)
{
    const attempt *self = context;
    return self->work(self->context) ? KG_OK : KG_INVALID;
}

bool kg_scope_try(kg_scope *scope, bool (*work)(void *context), void *context)
{
    kg_arena *const outer = json_arena;
    json_arena = &scope->arena;
    kg_error error;
    const kg_status status =
        kg_arena_try(&scope->arena, run_attempt, &(attempt){work, context}, &error);
    json_arena = outer;
    if (status == KG_NO_MEMORY && !scope->abandoned)
        (void)kg_accept(scope, status, &error, NULL);
    scope->abandoned = false;
    return status == KG_OK;
}

static void set_share(kg_scope *scope, size_t share)
{
    scope->share = share;
    scope->arena.limit = share ? share : 1; /* 0 would be no limit */
}

static bool raise_share(kg_scope *scope, size_t least, size_t wanted)
{
    set_share(scope, kg_budget_raise(scope->budget, scope->share, least, wanted));
    return scope->share >= least;
}

static bool refuse_for_now(kg_scope *scope)
{
    return KG_REFUSE(scope, KG_FAULT_OVERLOADED, NULL,
                     "other requests are using the server's --memory; nothing was done, so send "
                     "this again shortly");
}

static bool widen(kg_scope *scope)
{
    const size_t largest = kg_budget_largest(scope->budget);
    const size_t doubled = 2 * scope->share + ALLOWANCE;
    if (scope->share >= largest)
        return KG_REFUSE(scope, KG_FAULT_TOO_LARGE, NULL,
                         "this needs more than the limit of %zu MiB of memory for one request; ask "
                         "for less at once, or raise --memory",
                         largest >> 20);
    return raise_share(scope, doubled < largest ? doubled : largest, 2 * doubled) ||
           refuse_for_now(scope);
}

/* Freed memory stays with the thread that used it, where the next large request may not find it. */
static void trim_if_large(kg_scope *scope)
{
    if (scope->was_large)
        malloc_trim(0);
    scope->was_large = false;
}

bool kg_scope_persist(kg_scope *scope, bool (*work)(void *context), void *context)
{
    if (!scope->budget)
        return kg_scope_try(scope, work, context);
    if (!scope->share)
        kg_expect(scope, 0);
    kg_mark const mark = kg_arena_mark(&scope->arena);
    while (!kg_scope_try(scope, work, context)) {
        /* Work that has overdrawn may have committed, and so must not be done again. */
        if (!scope->ran_out || !scope->arena.limit)
            return false;
        scope->ran_out = false;
        kg_arena_clear(&scope->scratch);
        kg_arena_release(&scope->arena, mark);
        scope->was_large = scope->was_large || scope->share > LARGE;
        if (!widen(scope))
            return false;
    }
    return true;
}

_Noreturn void kg_scope_abandon(kg_scope *scope)
{
    scope->abandoned = true;
    kg_arena_escape(&scope->arena);
}

void kg_scope_defer(kg_scope *scope, void (*release)(void *resource), void *resource)
{
    /* Not in the arena, whose newest blocks are lost when it unwinds. */
    kg_deferred *entry = malloc(sizeof *entry);
    if (!entry) {
        release(resource);
        kg_arena_escape(&scope->arena);
    }
    *entry = (kg_deferred){scope->deferred, release, resource};
    scope->deferred = entry;
}

void kg_scope_close(kg_scope *scope)
{
    while (scope->deferred) {
        kg_deferred *entry = scope->deferred;
        scope->deferred = entry->next;
        entry->release(entry->resource);
        free(entry);
    }
    scope->was_large = scope->was_large || scope->arena.held > LARGE;
    kg_arena_clear(&scope->scratch);
    kg_arena_clear(&scope->arena);
    kg_scope_settle(scope);
}

void kg_scratch_begin(kg_scope *scope)
{
    const kg_arena *arena = &scope->arena;
    scope->scratch.limit = arena->limit ? arena->limit - arena->held + 1 : 0;
    scope->scratch.escape = scope->arena.escape;
    json_arena = &scope->scratch;
}

void kg_scratch_end(kg_scope *scope)
{
    kg_arena_clear(&scope->scratch);
    json_arena = &scope->arena;
}

void kg_blame(kg_scope *scope, kg_fault_code code, const kg_path *at, const char *format, ...)
{
    kg_fault fault = {.code = code};
    kg_path_print(at, fault.field, sizeof fault.field);
    /* Many clients show only the detail, so it starts with the place. */
    if (*fault.field)
        (void)snprintf(fault.detail, sizeof fault.detail, "%s: ", fault.field);
    const size_t used = strlen(fault.detail);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fault.detail + used, sizeof fault.detail - used, format, arguments);
    va_end(arguments);
    scope->fault = fault;
    scope->ran_out = false;
}

bool kg_afford(kg_scope *scope, size_t bytes, const char *work)
{
    if (!scope->budget)
        return true;
    const size_t largest = kg_budget_largest(scope->budget), needed = scope->arena.held + bytes;
    if (bytes > largest || needed > largest)
        return KG_REFUSE(scope, KG_FAULT_LIMIT, NULL,
                         "%s needs about %zu MiB of memory, and the limit for one request is %zu "
                         "MiB; ask for less at once, or raise --memory",
                         work, (scope->arena.held >> 20) + (bytes >> 20) + 1, largest >> 20);
    return needed <= scope->share || raise_share(scope, needed, needed + bytes / 8 + ALLOWANCE) ||
           refuse_for_now(scope);
}

void kg_expect(kg_scope *scope, size_t bytes)
{
    if (!scope->budget)
        return;
    const size_t half = scope->budget->total / 2;
    (void)raise_share(scope, 0, scope->arena.held + (bytes < half ? bytes : half) + ALLOWANCE);
}

void kg_scope_settle(kg_scope *scope)
{
    trim_if_large(scope);
    if (scope->share <= scope->arena.held)
        return;
    kg_budget_return(scope->budget, scope->share - scope->arena.held);
    set_share(scope, scope->arena.held);
}

void kg_scope_overdraw(kg_scope *scope)
{
    scope->arena.limit = 0;
}

bool kg_require_client(kg_scope *scope)
{
    const kg_client *client = &scope->client;
    return !client->has_left || !client->has_left(client->connection) ||
           KG_REFUSE(scope, KG_FAULT_CLIENT_GONE, NULL,
                     "nothing was done; keep the connection open both ways until the reply");
}

bool kg_accept(kg_scope *scope, kg_status status, const kg_error *error, const kg_path *at)
{
    static const kg_fault_code codes[] = {
        [KG_INVALID] = KG_FAULT_INVALID,     [KG_EXHAUSTED] = KG_FAULT_SPACE_EXHAUSTED,
        [KG_NO_DATA] = KG_FAULT_NO_RESULTS,  [KG_NUMERIC] = KG_FAULT_INVALID,
        [KG_NO_MEMORY] = KG_FAULT_TOO_LARGE,
    };
    if (status == KG_OK)
        return true;
    kg_blame(scope, codes[status], at, "%s", error->message);
    scope->ran_out = status == KG_NO_MEMORY;
    return false;
}
