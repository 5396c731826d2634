#include "core/math/parallel.h"
#include "tests/check_main.h"

#include <stdint.h>

static kg_status allocate_doubles(void *count)
{
    (void)kg_doubles(arena, 10);
    (void)kg_doubles(arena, *(size_t *)count);
    return KG_OK;
}

START_TEST(passing_the_limit_unwinds_and_frees_the_partial_work)
{
    const size_t counts[] = {1000, SIZE_MAX / 4, SIZE_MAX};
    size_t count = counts[_i];
    kg_error error;
    arena->limit = 4096;
    (void)KG_NEW(arena, char, 100);
    const size_t held = arena->held;
    ck_assert_int_eq(kg_arena_try(arena, allocate_doubles, &count, &error), KG_NO_MEMORY);
    ck_assert_uint_eq(arena->held, held);
    count = 100;
    ck_assert_int_eq(kg_arena_try(arena, allocate_doubles, &count, &error), KG_OK);
    arena->limit = 0;
}
END_TEST

START_TEST(doubles_are_aligned_for_vectors)
{
    for (size_t count = 0; count < 40; count++)
        ck_assert_uint_eq((uintptr_t)kg_zeros(arena, count) % 64, 0);
}
END_TEST

static void run_backwards(void *self, size_t count, void (*job)(void *, size_t), void *context)
{
    (void)self;
    while (count--)
        job(context, count);
}

static void store_index(kg_arena *own, void *slots, size_t index)
{
    double *slot = ((double **)slots)[index] = kg_doubles(own, 100);
    *slot = (double)index;
}

static kg_status store_four(void *slots)
{
    kg_parallel(&(kg_resources){arena, {.run = run_backwards}}, 4, store_index, slots);
    return KG_OK;
}

START_TEST(parallel_tasks_hand_their_memory_to_the_caller)
{
    double *slots[4];
    kg_error error;
    ck_assert_int_eq(kg_arena_try(arena, store_four, slots, &error), KG_OK);
    for (size_t i = 0; i < 4; i++)
        ck_assert_double_eq(*slots[i], (double)i);

    arena->limit = arena->held + 2000;
    ck_assert_int_eq(kg_arena_try(arena, store_four, slots, &error), KG_NO_MEMORY);
    arena->limit = 0;
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, passing_the_limit_unwinds_and_frees_the_partial_work, 0, 3);
    tcase_add_test(tests, doubles_are_aligned_for_vectors);
    tcase_add_test(tests, parallel_tasks_hand_their_memory_to_the_caller);
}
