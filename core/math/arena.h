/* Memory that is given back all at once.
 *
 * An allocation never returns NULL. Past the limit it unwinds to the innermost kg_arena_try, so
 * code that holds nothing but arena memory needs no clean-up paths. Allocate only inside such a
 * call, and never while holding a lock or another resource that the unwinding would skip.
 * An arena belongs to one thread at a time. A zeroed one is empty and has no limit. */
#ifndef KG_CORE_MATH_ARENA_H
#define KG_CORE_MATH_ARENA_H

#include "core/error.h"

#include <setjmp.h>
#include <stdatomic.h>
#include <stddef.h>

typedef struct kg_block kg_block;

typedef struct {
    size_t limit; /* bytes; 0 for none */
    size_t held;
    atomic_size_t *pool; /* if not NULL, what it and others hold together, which the limit bounds */
    kg_block *newest;
    jmp_buf *escape;
} kg_arena;

typedef const kg_block *kg_mark;

/* Returns what work returns, or KG_NO_MEMORY after releasing what it had allocated. */
kg_status kg_arena_try(kg_arena *arena, kg_status (*work)(void *context), void *context,
                       kg_error *error);
/* Unwinds as a failed allocation does. */
_Noreturn void kg_arena_escape(kg_arena *arena);

/* Zeroed. */
__attribute__((returns_nonnull)) void *kg_alloc(kg_arena *arena, size_t count, size_t size);
#define KG_NEW(arena, type, count) ((type *)kg_alloc(arena, count, sizeof(type)))

/* Not initialized. Aligned, so that vector code rounds the same way on every run. */
__attribute__((returns_nonnull)) double *kg_doubles(kg_arena *arena, size_t count);
__attribute__((returns_nonnull)) double *kg_zeros(kg_arena *arena, size_t count);
__attribute__((returns_nonnull)) double *kg_clone(kg_arena *arena, const double *from,
                                                  size_t count);

/* kg_arena_release frees all that was allocated since the mark. */
kg_mark kg_arena_mark(const kg_arena *arena);
void kg_arena_release(kg_arena *arena, kg_mark mark);
void kg_arena_clear(kg_arena *arena);

/* Moves all of child's memory to arena, leaving child empty. */
void kg_arena_adopt(kg_arena *arena, kg_arena *child);

#endif
