#include "core/math/random.h"
#include "core/math/vector.h"
#include "core/search/dominance.h"
#include "tests/check_main.h"

#include <stdbool.h>

enum { COUNT = 700 };

static bool beats(size_t objectives, const double *a, const double *b)
{
    size_t level = 0, ahead = 0;
    for (size_t o = 0; o < objectives; o++) {
        level += a[o] == b[o];
        ahead += a[o] < b[o];
    }
    return ahead && level + ahead == objectives;
}

/* Near a plane, so that many are on the front, and on a grid, so that many tie. */
static const double *results_on_grid(size_t objectives, size_t steps)
{
    kg_random random = kg_random_stream(steps, "dominance", objectives);
    double *results = kg_zeros(arena, COUNT * objectives);
    for (double *row = results; row < results + COUNT * objectives; row += objectives) {
        for (size_t o = 1; o < objectives; o++)
            row[0] -= row[o] = (double)kg_random_below(&random, steps);
        row[0] += (double)kg_random_below(&random, steps);
    }
    return results;
}

START_TEST(the_front_is_what_nothing_beats_in_order_of_the_first_objective)
{
    static const size_t steps[] = {1, 3, 20, 100000};
    const size_t objectives = 1 + (size_t)_i / 4;
    const double *results = results_on_grid(objectives, steps[_i % 4]);
    size_t front[COUNT], listings[COUNT] = {0};
    const size_t found = kg_nondominated(arena, objectives, COUNT, results, front);
    for (size_t i = 0; i < found; i++) {
        listings[front[i]]++;
        ck_assert(!i || results[front[i - 1] * objectives] <= results[front[i] * objectives]);
    }
    for (size_t i = 0; i < COUNT; i++) {
        bool beaten = false;
        for (size_t j = 0; j < COUNT; j++)
            beaten |= beats(objectives, results + j * objectives, results + i * objectives);
        ck_assert_uint_eq(listings[i], !beaten);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_front_is_what_nothing_beats_in_order_of_the_first_objective, 0,
                        24);
}
