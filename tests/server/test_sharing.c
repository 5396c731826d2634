/* How requests share memory and cores. */
#include "server/study/compute.h"
#include "tests/check_main.h"

#include <pthread.h>
#include <semaphore.h>
#include <string.h>

enum { MIB = 1 << 20, TOTAL = 64 * MIB };

START_TEST(large_shares_leave_room_for_small_ones)
{
    kg_budget budget = {.total = TOTAL};
    for (size_t size = TOTAL / 4; size >= MIB / 16; size /= 4) {
        size_t granted = 0;
        while (kg_budget_raise(&budget, 0, size, size))
            granted++;
        ck_assert_uint_ge(granted, 3);
        ck_assert_uint_le(budget.reserved, TOTAL);
    }
}
END_TEST

typedef struct {
    kg_scope scope;
    size_t bytes, estimate, attempts;
} job;

static bool allocate(void *context)
{
    job *self = context;
    self->attempts++;
    kg_expect(&self->scope, self->estimate);
    (void)kg_alloc(&self->scope.arena, self->bytes, 1);
    return true;
}

static void drop_cache(void *owner)
{
    kg_scope_close(owner);
}

START_TEST(the_need_decides_and_not_the_estimate)
{
    kg_budget budget = {.total = TOTAL};
    job generous = {{.budget = &budget}, .bytes = MIB, .estimate = SIZE_MAX};
    job modest = {{.budget = &budget}, .bytes = 40 * (size_t)MIB};
    job endless = {{.budget = &budget}, .bytes = TOTAL};
    ck_assert(kg_scope_persist(&generous.scope, allocate, &generous));
    ck_assert_uint_eq(generous.attempts, 1);

    ck_assert(!kg_scope_persist(&modest.scope, allocate, &modest));
    ck_assert_int_eq(modest.scope.fault.code, KG_FAULT_OVERLOADED);
    budget.drop_caches = drop_cache;
    budget.owner = &generous.scope;
    ck_assert(kg_scope_persist(&modest.scope, allocate, &modest));
    kg_scope_close(&modest.scope);

    ck_assert(!kg_scope_persist(&endless.scope, allocate, &endless));
    ck_assert_int_eq(endless.scope.fault.code, KG_FAULT_TOO_LARGE);
    ck_assert_ptr_nonnull(strstr(endless.scope.fault.detail, "--memory"));
    kg_scope_close(&endless.scope);
    ck_assert_uint_eq(budget.reserved, 0);
}
END_TEST

static kg_compute *compute;
static sem_t heavy_began, light_ended;

static kg_status outlast_the_light(const kg_resources *resources, void *context, kg_error *error)
{
    (void)resources;
    (void)context;
    (void)error;
    sem_post(&heavy_began);
    return sem_wait(&light_ended) == 0 ? KG_OK : KG_INVALID;
}

static void *run_heavy(void *unused)
{
    (void)kg_compute_run(compute, &(kg_scope){.client.study = "heavy"}, outlast_the_light, NULL);
    return unused;
}

static kg_status measure(const kg_resources *resources, void *load, kg_error *error)
{
    (void)resources;
    (void)error;
    *(kg_compute_load *)load = kg_compute_measure(compute);
    return KG_OK;
}

START_TEST(a_heavy_study_keeps_no_other_waiting)
{
    compute = kg_compute_create(1);
    sem_init(&heavy_began, 0, 0);
    sem_init(&light_ended, 0, 0);
    pthread_t heavy[3];
    for (size_t t = 0; t < COUNT_OF(heavy); t++)
        ck_assert_int_eq(pthread_create(&heavy[t], NULL, run_heavy, NULL), 0);
    sem_wait(&heavy_began);

    kg_compute_load load;
    ck_assert(kg_compute_run(compute, &(kg_scope){.client.study = "light"}, measure, &load));
    ck_assert_uint_eq(load.running, 2);

    for (size_t t = 0; t < COUNT_OF(heavy); t++)
        sem_post(&light_ended);
    for (size_t t = 0; t < COUNT_OF(heavy); t++)
        pthread_join(heavy[t], NULL);
    kg_compute_destroy(compute);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, large_shares_leave_room_for_small_ones);
    tcase_add_test(tests, the_need_decides_and_not_the_estimate);
    tcase_add_test(tests, a_heavy_study_keeps_no_other_waiting);
}
