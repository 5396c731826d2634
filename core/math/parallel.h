/* The core starts no threads. A caller that has some lends them through an executor. */
#ifndef KG_CORE_MATH_PARALLEL_H
#define KG_CORE_MATH_PARALLEL_H

#include "core/math/arena.h"

typedef struct {
    /* Calls job(context, i) once for each i below count, in any order and on any threads, and
     * returns when all have. NULL runs them in turn. */
    void (*run)(void *self, size_t count, void (*job)(void *context, size_t index), void *context);
    void *self;
} kg_executor;

/* What a computation may use. Its results live in the arena. */
typedef struct {
    kg_arena *arena;
    kg_executor executor;
} kg_resources;

/* Runs task for each index, each with an arena of its own that resources->arena then adopts. */
void kg_parallel(const kg_resources *resources, size_t count,
                 void (*task)(kg_arena *arena, void *context, size_t index), void *context);

#endif
