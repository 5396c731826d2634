#include "core/math/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation is a block of the heap's own, so sanitizers see its edges. */
struct kg_block {
    alignas(max_align_t) kg_block *older;
    size_t size;
};

enum { VECTOR_ALIGNMENT = 64 };

kg_status kg_arena_try(kg_arena *arena, kg_status (*work)(void *context), void *context,
                       kg_error *error)
{
    jmp_buf *const outer = arena->escape;
    kg_mark const mark = kg_arena_mark(arena);
    jmp_buf escape;
    if (setjmp(escape)) {
        arena->escape = outer;
        kg_arena_release(arena, mark);
        return kg_fail(error, KG_NO_MEMORY, "the work needs more memory than is allowed for it");
    }
    arena->escape = &escape;
    const kg_status status = work(context);
    arena->escape = outer;
    return status;
}

_Noreturn void kg_arena_escape(kg_arena *arena)
{
    longjmp(*arena->escape, 1);
}

static size_t admit(kg_arena *arena, size_t header, size_t count, size_t size)
{
    const size_t limit = arena->limit ? arena->limit : SIZE_MAX / 2;
    const size_t held = arena->pool ? atomic_load(arena->pool) : arena->held;
    if ((size && count > limit / size) || held + header + count * size > limit)
        kg_arena_escape(arena);
    return header + count * size;
}

static char *keep(kg_arena *arena, kg_block *block, size_t size)
{
    if (!block)
        kg_arena_escape(arena);
    *block = (kg_block){.older = arena->newest, .size = size};
    arena->newest = block;
    arena->held += size;
    if (arena->pool)
        atomic_fetch_add(arena->pool, size);
    return (char *)block;
}

void *kg_alloc(kg_arena *arena, size_t count, size_t size)
{
    const size_t bytes = admit(arena, sizeof(kg_block), count, size);
    return keep(arena, calloc(1, bytes), bytes) + sizeof(kg_block);
}

double *kg_doubles(kg_arena *arena, size_t count)
{
    const size_t bytes = admit(arena, VECTOR_ALIGNMENT, count, sizeof(double));
    char *start = keep(arena, malloc(bytes), bytes) + sizeof(kg_block);
    return (double *)(start + -(uintptr_t)start % VECTOR_ALIGNMENT);
}

double *kg_zeros(kg_arena *arena, size_t count)
{
    return memset(kg_doubles(arena, count), 0, count * sizeof(double));
}

double *kg_clone(kg_arena *arena, const double *from, size_t count)
{
    double *to = kg_doubles(arena, count);
    return count ? memcpy(to, from, count * sizeof(double)) : to;
}

kg_mark kg_arena_mark(const kg_arena *arena)
{
    return arena->newest;
}

void kg_arena_release(kg_arena *arena, kg_mark mark)
{
    while (arena->newest != mark) {
        kg_block *block = arena->newest;
        arena->newest = block->older;
        arena->held -= block->size;
        if (arena->pool)
            atomic_fetch_sub(arena->pool, block->size);
        free(block);
    }
}

void kg_arena_clear(kg_arena *arena)
{
    kg_arena_release(arena, NULL);
}

void kg_arena_adopt(kg_arena *arena, kg_arena *child)
{
    if (!child->newest)
        return;
    kg_block *oldest = child->newest;
    while (oldest->older)
        oldest = oldest->older;
    oldest->older = arena->newest;
    arena->newest = child->newest;
    arena->held += child->held;
    child->newest = NULL;
    child->held = 0;
}
