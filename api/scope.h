/* What one request owns: its memory, and the reason if it fails.
 *
 * A function that takes a scope and returns bool has set scope->fault when it returns false.
 * Inside kg_scope_try, Jansson allocates from the scope too, so no JSON value is ever released
 * by hand. A scope belongs to one thread at a time. A zeroed one is ready for use. */
#ifndef KG_API_SCOPE_H
#define KG_API_SCOPE_H

#include "api/fault.h"
#include "core/math/arena.h"

#include <stdbool.h>

typedef struct kg_deferred kg_deferred;

typedef struct {
    kg_arena arena;
    kg_arena scratch;
    kg_deferred *deferred;
    bool abandoned;
    kg_fault fault;
} kg_scope;

/* Call once, before any thread starts. */
void kg_scopes_init(void);

/* Returns what work returns, or false if it ran out of memory or abandoned the scope. */
bool kg_scope_try(kg_scope *scope, bool (*work)(void *context), void *context);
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

/* Refuses work, such as "this report", that would need more memory than the scope may have. */
bool kg_afford(kg_scope *scope, size_t bytes, const char *work);

/* True for KG_OK. Any other answer of the core becomes the scope's fault. */
bool kg_accept(kg_scope *scope, kg_status status, const kg_error *error, const kg_path *at);

#endif
