/* What one request owns: its memory, and the reason if it fails.
 *
 * A function that takes a scope and returns bool has set scope->fault when it returns false.
 * Inside kg_scope_try, Jansson allocates from the scope too, so no JSON value is ever released
 * by hand. A scope belongs to one thread at a time. A zeroed one is ready for use, with no limit.
 *
 * Under a budget, the arena's limit is the scope's share. Work raises the share by its estimate
 * before it starts, and kg_scope_persist makes up for an estimate that was too low. */
#ifndef KG_API_SCOPE_H
#define KG_API_SCOPE_H

#include "api/budget.h"
#include "api/fault.h"
#include "core/math/arena.h"

#include <stdbool.h>

typedef struct kg_deferred kg_deferred;

/* For whom the work is done. Any member may be NULL. */
typedef struct {
    const char *study;
    bool (*has_left)(void *connection);
    void *connection;
} kg_client;

typedef struct {
    kg_arena arena;
    kg_arena scratch;
    kg_deferred *deferred;
    kg_budget *budget; /* or NULL */
    size_t share;
    kg_client client;
    bool abandoned;
    bool ran_out; /* the fault is that the arena reached its limit */
    bool was_large;
    kg_fault fault;
} kg_scope;

/* Call once, before any thread starts. */
void kg_scopes_init(void);

/* Returns what work returns, or false if it ran out of memory or abandoned the scope. */
bool kg_scope_try(kg_scope *scope, bool (*work)(void *context), void *context);
/* Runs work as kg_scope_try does, and again with a larger share each time that it runs out. */
bool kg_scope_persist(kg_scope *scope, bool (*work)(void *context), void *context);
/* Unwinds to the innermost kg_scope_try, which fails with the fault already set. */
_Noreturn void kg_scope_abandon(kg_scope *scope);
/* Has kg_scope_close call release(resource). */
void kg_scope_defer(kg_scope *scope, void (*release)(void *resource), void *resource);
void kg_scope_close(kg_scope *scope);

/* JSON values made between these calls last only until the second, so that a long run of
 * short-lived ones needs no more memory than the largest. */
void kg_scratch_begin(kg_scope *scope);
void kg_scratch_end(kg_scope *scope);

__attribute__((format(printf, 4, 5))) void kg_blame(kg_scope *scope, kg_fault_code code,
                                                    const kg_path *at, const char *format, ...);
/* kg_blame, as an expression that is false. */
#define KG_REFUSE(...) (kg_blame(__VA_ARGS__), false)

/* Reserves memory for work, such as "this report", or refuses it. */
bool kg_afford(kg_scope *scope, size_t bytes, const char *work);
/* For an estimate that may be far too high: reserves what can be spared of it. */
void kg_expect(kg_scope *scope, size_t bytes);
/* Gives back what is reserved but not held, before the scope lies idle. */
void kg_scope_settle(kg_scope *scope);
/* Lifts the limit, for a reply that must be given. */
void kg_scope_overdraw(kg_scope *scope);

/* Refuses to go on for a client that has hung up. */
bool kg_require_client(kg_scope *scope);

/* True for KG_OK. Any other answer of the core becomes the scope's fault. */
bool kg_accept(kg_scope *scope, kg_status status, const kg_error *error, const kg_path *at);

#endif
