#include "core/math/parallel.h"

#include <stdbool.h>

typedef struct {
    void (*task)(kg_arena *arena, void *context, size_t index);
    void *context;
    size_t index;
    kg_arena arena;
    kg_status status;
} job;

static kg_status run_task(void *context)
{
    job *self = context;
    self->task(&self->arena, self->context, self->index);
    return KG_OK;
}

/* Running out of memory must not unwind through the executor's stack. */
static void run_job(void *jobs, size_t index)
{
    job *self = (job *)jobs + index;
    kg_error unused;
    self->status = kg_arena_try(&self->arena, run_task, self, &unused);
}

void kg_parallel(const kg_resources *resources, size_t count,
                 void (*task)(kg_arena *arena, void *context, size_t index), void *context)
{
    kg_arena *arena = resources->arena;
    if (!resources->executor.run || count < 2) {
        for (size_t i = 0; i < count; i++)
            task(arena, context, i);
        return;
    }
    job *jobs = KG_NEW(arena, job, count);
    atomic_size_t held = arena->held;
    const kg_arena own = {.limit = arena->limit, .pool = arena->pool ? arena->pool : &held};
    for (size_t i = 0; i < count; i++)
        jobs[i] = (job){.task = task, .context = context, .index = i, .arena = own};
    resources->executor.run(resources->executor.self, count, run_job, jobs);

    bool failed = false;
    for (size_t i = 0; i < count; i++) {
        kg_arena_adopt(arena, &jobs[i].arena);
        failed |= jobs[i].status != KG_OK;
    }
    if (failed)
        kg_arena_escape(arena);
}
