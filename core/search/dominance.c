/* With several objectives most of a long history can be on the front, and comparing all pairs
 * would take hours. A k-d tree rules out whole cells: no result in one is better than its corner.
 */
#include "core/search/dominance.h"

#include "core/math/rank.h"
#include "core/math/vector.h"

#include <stdbool.h>

enum { LEAF_ROWS = 32, PIVOT_SAMPLES = 9, MOST_DEPTH = 64 };

typedef struct {
    size_t objectives;
    const double *results;
} table;

typedef struct cell {
    size_t count, *rows;
    double *corner;      /* the least of each objective */
    struct cell *halves; /* two, the lower first; or NULL */
} cell;

static const double *result_of(const table *all, size_t row)
{
    return all->results + row * all->objectives;
}

/* Whether a is nowhere worse than b, and somewhere better. */
static bool dominates(size_t objectives, const double *a, const double *b)
{
    bool worse = false, better = false;
    for (size_t o = 0; o < objectives; o++) {
        worse |= a[o] > b[o];
        better |= a[o] < b[o];
    }
    return better && !worse;
}

/* Ties go by row, so that even equal results can be halved. */
static bool precedes(const table *all, size_t objective, size_t a, size_t b)
{
    const double first = result_of(all, a)[objective], second = result_of(all, b)[objective];
    return first < second || (first == second && a < b);
}

static size_t pivot_of(const table *all, const cell *whole, size_t objective)
{
    size_t sorted[PIVOT_SAMPLES];
    for (size_t i = 0; i < PIVOT_SAMPLES; i++) {
        const size_t row = whole->rows[i * whole->count / PIVOT_SAMPLES];
        size_t at = i;
        for (; at && precedes(all, objective, row, sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = row;
    }
    return sorted[PIVOT_SAMPLES / 2];
}

/* Moves about half of the rows, the lower in one objective, to the front. Returns how many. */
static size_t partition(const table *all, const cell *whole, size_t objective)
{
    const size_t pivot = pivot_of(all, whole, objective);
    size_t lower = 0;
    for (size_t i = 0; i < whole->count; i++) {
        const size_t row = whole->rows[i];
        whole->rows[i] = whole->rows[lower];
        whole->rows[lower] = row;
        lower += precedes(all, objective, row, pivot);
    }
    return lower;
}

static void lower_corner(size_t objectives, const double *values, double *corner)
{
    for (size_t o = 0; o < objectives; o++)
        corner[o] = values[o] < corner[o] ? values[o] : corner[o];
}

static void grow(kg_arena *arena, const table *all, size_t depth, cell *self)
{
    self->corner = kg_clone(arena, result_of(all, self->rows[0]), all->objectives);
    if (self->count <= LEAF_ROWS || depth == MOST_DEPTH) {
        for (size_t i = 1; i < self->count; i++)
            lower_corner(all->objectives, result_of(all, self->rows[i]), self->corner);
        return;
    }
    const size_t lower = partition(all, self, depth % all->objectives);
    self->halves = KG_NEW(arena, cell, 2);
    self->halves[0] = (cell){.count = lower, .rows = self->rows};
    self->halves[1] = (cell){.count = self->count - lower, .rows = self->rows + lower};
    for (cell *half = self->halves; half < self->halves + 2; half++) {
        grow(arena, all, depth + 1, half);
        lower_corner(all->objectives, half->corner, self->corner);
    }
}

static bool holds_better(const table *all, const cell *self, const double *result)
{
    if (!dominates(all->objectives, self->corner, result))
        return false;
    if (self->halves)
        return holds_better(all, self->halves, result) ||
               holds_better(all, self->halves + 1, result);
    for (size_t i = 0; i < self->count; i++)
        if (dominates(all->objectives, result_of(all, self->rows[i]), result))
            return true;
    return false;
}

size_t kg_nondominated(kg_arena *arena, size_t objectives, size_t count, const double *results,
                       size_t *indices)
{
    if (!count)
        return 0;
    const kg_mark mark = kg_arena_mark(arena);
    const table all = {objectives, results};
    cell root = {.count = count, .rows = KG_NEW(arena, size_t, count)};
    for (size_t row = 0; row < count; row++)
        root.rows[row] = row;
    grow(arena, &all, 0, &root);

    /* Neighbours in the tree visit the same cells, which are then in the cache. */
    bool *beaten = KG_NEW(arena, bool, count);
    for (size_t i = 0; i < count; i++)
        beaten[root.rows[i]] = holds_better(&all, &root, result_of(&all, root.rows[i]));

    size_t kept = 0, *front = root.rows;
    double *keys = kg_doubles(arena, count);
    for (size_t row = 0; row < count; row++)
        if (!beaten[row]) {
            keys[kept] = *result_of(&all, row);
            front[kept++] = row;
        }
    const size_t *order = kg_smallest(arena, kept, keys, kept);
    for (size_t i = 0; i < kept; i++)
        indices[i] = front[order[i]];
    kg_arena_release(arena, mark);
    return kept;
}
