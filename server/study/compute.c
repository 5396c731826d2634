#include "server/study/compute.h"

#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct batch {
    struct batch *next;
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t taken;
    size_t helpers;
} batch;

struct kg_compute {
    pthread_mutex_t lock;
    pthread_cond_t slot_freed, work_offered, helper_left;
    size_t free_slots, waiting;
    batch *offers;
    bool stopping;
    size_t thread_count;
    pthread_t threads[];
};

static void work_off(batch *work)
{
    for (size_t i; (i = atomic_fetch_add(&work->taken, 1)) < work->count;)
        work->job(work->context, i);
}

/* The next three are called with the lock held. */
static bool has_spare_slot(const kg_compute *compute)
{
    return compute->free_slots > compute->waiting;
}

static batch *find_work(const kg_compute *compute)
{
    batch *work = has_spare_slot(compute) ? compute->offers : NULL;
    while (work && atomic_load(&work->taken) >= work->count)
        work = work->next;
    return work;
}

static void free_slot(kg_compute *compute)
{
    compute->free_slots++;
    if (compute->waiting)
        pthread_cond_signal(&compute->slot_freed);
    else if (find_work(compute))
        pthread_cond_signal(&compute->work_offered);
}

/* The OpenMP build of OpenBLAS keeps this setting for each thread. */
static void use_one_blas_thread(void)
{
    if (openblas_get_parallel() == OPENBLAS_OPENMP)
        openblas_set_num_threads(1);
}

static void *help(void *context)
{
    kg_compute *compute = context;
    use_one_blas_thread();
    pthread_mutex_lock(&compute->lock);
    while (!compute->stopping) {
        batch *work = find_work(compute);
        if (!work) {
            pthread_cond_wait(&compute->work_offered, &compute->lock);
            continue;
        }
        compute->free_slots--;
        work->helpers++;
        pthread_mutex_unlock(&compute->lock);
        work_off(work);
        pthread_mutex_lock(&compute->lock);
        work->helpers--;
        pthread_cond_broadcast(&compute->helper_left);
        free_slot(compute);
    }
    pthread_mutex_unlock(&compute->lock);
    return NULL;
}

/* The caller starts on the jobs at once, and waits only for helpers that have joined in. So a
 * batch too short to be worth sharing costs little more than the offer. */
static void run_batch(void *self, size_t count, void (*job)(void *, size_t), void *context)
{
    kg_compute *compute = self;
    batch work = {.job = job, .context = context, .count = count};
    pthread_mutex_lock(&compute->lock);
    work.next = compute->offers;
    compute->offers = &work;
    const size_t spare = has_spare_slot(compute) ? compute->free_slots - compute->waiting : 0;
    pthread_mutex_unlock(&compute->lock);
    for (size_t woken = 0; woken < spare && woken + 1 < count; woken++)
        pthread_cond_signal(&compute->work_offered);

    work_off(&work);

    pthread_mutex_lock(&compute->lock);
    batch **link = &compute->offers;
    while (*link != &work)
        link = &(*link)->next;
    *link = work.next;
    while (work.helpers)
        pthread_cond_wait(&compute->helper_left, &compute->lock);
    pthread_mutex_unlock(&compute->lock);
}

kg_compute *kg_compute_create(size_t slots)
{
    openblas_set_num_threads(1);
    /* The serial build has no locks, and gives wrong answers when two threads call it. */
    if (openblas_get_parallel() == OPENBLAS_SEQUENTIAL)
        slots = 1;
    kg_compute *compute = calloc(1, sizeof *compute + slots * sizeof(pthread_t));
    if (!compute)
        return NULL;
    pthread_mutex_init(&compute->lock, NULL);
    pthread_cond_init(&compute->slot_freed, NULL);
    pthread_cond_init(&compute->work_offered, NULL);
    pthread_cond_init(&compute->helper_left, NULL);
    compute->free_slots = slots;
    for (; compute->thread_count + 1 < slots; compute->thread_count++)
        if (pthread_create(&compute->threads[compute->thread_count], NULL, help, compute) != 0) {
            kg_compute_destroy(compute);
            return NULL;
        }
    return compute;
}

void kg_compute_destroy(kg_compute *compute)
{
    if (!compute)
        return;
    pthread_mutex_lock(&compute->lock);
    compute->stopping = true;
    pthread_cond_broadcast(&compute->work_offered);
    pthread_mutex_unlock(&compute->lock);
    for (size_t t = 0; t < compute->thread_count; t++)
        pthread_join(compute->threads[t], NULL);
    free(compute);
}

typedef struct {
    kg_resources resources;
    kg_status (*work)(const kg_resources *resources, void *context, kg_error *error);
    void *context;
    kg_error error;
} computation;

static kg_status run_computation(void *context)
{
    computation *self = context;
    return self->work(&self->resources, self->context, &self->error);
}

bool kg_compute_run(kg_compute *compute, kg_scope *scope,
                    kg_status (*work)(const kg_resources *resources, void *context,
                                      kg_error *error),
                    void *context)
{
    computation self = {.resources.arena = &scope->arena, .work = work, .context = context};
    if (compute->thread_count)
        self.resources.executor = (kg_executor){run_batch, compute};

    pthread_mutex_lock(&compute->lock);
    compute->waiting++;
    while (compute->free_slots == 0)
        pthread_cond_wait(&compute->slot_freed, &compute->lock);
    compute->waiting--;
    compute->free_slots--;
    pthread_mutex_unlock(&compute->lock);

    use_one_blas_thread();
    const kg_status status = kg_arena_try(&scope->arena, run_computation, &self, &self.error);

    pthread_mutex_lock(&compute->lock);
    free_slot(compute);
    pthread_mutex_unlock(&compute->lock);
    return kg_accept(scope, status, &self.error, NULL);
}
