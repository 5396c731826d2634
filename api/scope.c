#include "api/scope.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    kg_arena_clear(&scope->scratch);
    kg_arena_clear(&scope->arena);
}

void kg_scratch_begin(kg_scope *scope)
{
    scope->scratch.limit = scope->arena.limit;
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
}

bool kg_afford(kg_scope *scope, size_t bytes, const char *work)
{
    return !scope->arena.limit || bytes <= scope->arena.limit ||
           KG_REFUSE(scope, KG_FAULT_LIMIT, NULL,
                     "%s needs %zu MiB of memory, and the limit is %zu MiB; ask for less at once, "
                     "or raise --memory",
                     work, bytes >> 20, scope->arena.limit >> 20);
}

bool kg_accept(kg_scope *scope, kg_status status, const kg_error *error, const kg_path *at)
{
    static const kg_fault_code codes[] = {
        [KG_INVALID] = KG_FAULT_INVALID,     [KG_EXHAUSTED] = KG_FAULT_SPACE_EXHAUSTED,
        [KG_NO_DATA] = KG_FAULT_NO_RESULTS,  [KG_NUMERIC] = KG_FAULT_INVALID,
        [KG_NO_MEMORY] = KG_FAULT_TOO_LARGE,
    };
    return status == KG_OK || KG_REFUSE(scope, codes[status], at, "%s", error->message);
}
