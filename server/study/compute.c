#include "server/study/compute.h"

#include "api/text.h"

#include <cblas.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { PATIENCE_NANOSECONDS = 200000000, MOST_OVERBOOKED = 8 };

typedef struct ticket {
    struct ticket *next;
    const char *study;
    pthread_cond_t started;
    bool running, impatient;
} ticket;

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
    pthread_cond_t work_offered, helper_left;
    ptrdiff_t free_slots, fewest_free; /* below 0 when overbooked */
    ticket *tickets;                   /* in order of arrival */
    kg_compute_load load;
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

/* The next five are called with the lock held. */
static ticket **link_to(kg_compute *compute, const ticket *target)
{
    ticket **link = &compute->tickets;
    while (*link != target)
        link = &(*link)->next;
    return link;
}

static bool may_start(const kg_compute *compute, const ticket *waiter)
{
    if (compute->free_slots > 0)
        return true;
    if (!waiter->impatient || compute->free_slots == compute->fewest_free)
        return false;
    for (const ticket *other = compute->tickets; other; other = other->next)
        if (other->running && kg_same_text(other->study, waiter->study))
            return false;
    return true;
}

static void start_waiters(kg_compute *compute)
{
    for (ticket *waiter = compute->tickets; waiter; waiter = waiter->next)
        if (!waiter->running && may_start(compute, waiter)) {
            waiter->running = true;
            compute->free_slots--;
            compute->load.waiting--;
            compute->load.running++;
            pthread_cond_signal(&waiter->started);
        }
}

static batch *find_work(const kg_compute *compute)
{
    batch *work = compute->free_slots > 0 ? compute->offers : NULL;
    while (work && atomic_load(&work->taken) >= work->count)
        work = work->next;
    return work;
}

static void free_slot(kg_compute *compute)
{
    compute->free_slots++;
    start_waiters(compute);
    if (find_work(compute))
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
    const size_t spare = compute->free_slots > 0 ? (size_t)compute->free_slots : 0;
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
    const bool serial = openblas_get_parallel() == OPENBLAS_SEQUENTIAL;
    slots = serial ? 1 : slots;
    kg_compute *compute = calloc(1, sizeof *compute + slots * sizeof(pthread_t));
    if (!compute)
        return NULL;
    pthread_mutex_init(&compute->lock, NULL);
    pthread_cond_init(&compute->work_offered, NULL);
    pthread_cond_init(&compute->helper_left, NULL);
    compute->free_slots = (ptrdiff_t)slots;
    compute->fewest_free = serial ? 0 : -MOST_OVERBOOKED;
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

kg_compute_load kg_compute_measure(kg_compute *compute)
{
    pthread_mutex_lock(&compute->lock);
    const kg_compute_load load = compute->load;
    pthread_mutex_unlock(&compute->lock);
    return load;
}

static struct timespec end_of_patience(void)
{
    enum { SECOND = 1000000000 };
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long nanoseconds = now.tv_nsec + PATIENCE_NANOSECONDS;
    return (struct timespec){now.tv_sec + nanoseconds / SECOND, nanoseconds % SECOND};
}

static void wait_for_slot(kg_compute *compute, ticket *own)
{
    const struct timespec until = end_of_patience();
    pthread_mutex_lock(&compute->lock);
    *link_to(compute, NULL) = own;
    compute->load.waiting++;
    start_waiters(compute);
    while (!own->running) {
        if (own->impatient) {
            pthread_cond_wait(&own->started, &compute->lock);
        } else if (pthread_cond_clockwait(&own->started, &compute->lock, CLOCK_MONOTONIC, &until)) {
            own->impatient = true;
            start_waiters(compute);
        }
    }
    pthread_mutex_unlock(&compute->lock);
}

static void leave_slot(kg_compute *compute, ticket *own)
{
    pthread_mutex_lock(&compute->lock);
    *link_to(compute, own) = own->next;
    compute->load.running--;
    free_slot(compute);
    pthread_mutex_unlock(&compute->lock);
    pthread_cond_destroy(&own->started);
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

    ticket own = {.study = scope->client.study, .started = PTHREAD_COND_INITIALIZER};
    wait_for_slot(compute, &own);
    use_one_blas_thread();
    const kg_status status = kg_arena_try(&scope->arena, run_computation, &self, &self.error);
    leave_slot(compute, &own);
    return kg_accept(scope, status, &self.error, NULL);
}
