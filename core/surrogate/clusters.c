#include "core/surrogate/clusters.h"

#include "core/gp/holdout.h"
#include "core/math/rank.h"
#include "core/math/vector.h"

enum { MOST_NEIGHBOURS = 8, MEANS_ROUNDS = 20 };

/* A column for each value: its place under the fitted metric, and last its result. The places
 * together spread as widely as the results. */
static kg_matrix describe(kg_arena *arena, const kg_gp *gp, kg_values values)
{
    const size_t axes = gp->embedding.axis_count, size = axes + 1;
    const kg_matrix points = {size, values.count, size, kg_doubles(arena, size * values.count)};
    double spreads[2] = {1e-300, 1e-300};
    for (size_t axis = 0; axis < size; axis++) {
        double mean = 0;
        for (size_t i = 0; i < values.count; i++) {
            const size_t row = values.rows[i];
            double *entry = &kg_column_of(points, i)[axis];
            *entry =
                axis < axes ? kg_column_of(gp->sites.positions, axis)[row] : kg_gp_target(gp, row);
            mean += *entry / (double)values.count;
        }
        for (size_t i = 0; i < values.count; i++)
            spreads[axis == axes] += kg_square(kg_column_of(points, i)[axis] - mean);
    }
    for (size_t i = 0; i < size * values.count; i++)
        points.at[i] /= sqrt(spreads[i % size == axes]);
    return points;
}

static double distance2(size_t size, const double *a, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += kg_square(a[i] - b[i]);
    return sum;
}

/* Edge e leads from point e / degree to ends[e]. Its length is mostly the step in the result. */
static void link_neighbours(kg_arena *arena, kg_matrix points, size_t degree, size_t *ends,
                            double *lengths)
{
    const size_t axes = points.rows - 1;
    double *keys = kg_doubles(arena, points.columns);
    for (size_t i = 0; i < points.columns; i++) {
        const double *point = kg_column_of(points, i);
        for (size_t j = 0; j < points.columns; j++)
            keys[j] = j == i ? INFINITY : distance2(axes, point, kg_column_of(points, j));
        const kg_mark mark = kg_arena_mark(arena);
        const size_t *nearest = kg_smallest(arena, points.columns, keys, degree);
        for (size_t n = 0; n < degree; n++) {
            ends[i * degree + n] = nearest[n];
            lengths[i * degree + n] =
                kg_square(point[axes] - kg_column_of(points, nearest[n])[axes]) +
                0.01 * keys[nearest[n]];
        }
        kg_arena_release(arena, mark);
    }
}

static size_t root_of(size_t *parents, size_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

typedef struct {
    size_t *parents, *sizes;
    size_t fewest, large_count; /* a component is large if it has at least the fewest points */
} forest;

/* Two large components are joined only while there are more than wanted. */
static void join(forest *self, size_t a, size_t b, size_t wanted)
{
    a = root_of(self->parents, a);
    b = root_of(self->parents, b);
    const size_t large =
        (size_t)(self->sizes[a] >= self->fewest) + (self->sizes[b] >= self->fewest);
    if (a == b || (large == 2 && self->large_count <= wanted))
        return;
    self->parents[b] = a;
    self->sizes[a] += self->sizes[b];
    self->large_count = self->large_count - large + (self->sizes[a] >= self->fewest);
}

static void plant(forest *self, size_t count)
{
    self->large_count = 0;
    for (size_t i = 0; i < count; i++) {
        self->parents[i] = i;
        self->sizes[i] = 1;
    }
}

/* Kruskal's algorithm, run twice: first to find the last edge that leaves too few large
 * components, and then keeping those apart from that edge on. */
void kg_cluster_by_jumps(kg_arena *arena, const kg_gp *gp, kg_values values, size_t count,
                         size_t *labels)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t points = values.count;
    const size_t degree =
        kg_fewer(kg_fewer(2 * gp->data->space->count + 2, MOST_NEIGHBOURS), points - 1);
    const size_t edges = points * degree;
    size_t *ends = KG_NEW(arena, size_t, edges);
    double *lengths = kg_doubles(arena, edges);
    link_neighbours(arena, describe(arena, gp, values), degree, ends, lengths);
    const size_t *order = kg_smallest(arena, edges, lengths, edges);

    forest trees = {KG_NEW(arena, size_t, points), KG_NEW(arena, size_t, points),
                    kg_more(3, points / (5 * count)), 0};
    plant(&trees, points);
    size_t cut = 0;
    for (size_t e = 0; e < edges; e++) {
        cut = trees.large_count >= count ? e : cut;
        join(&trees, order[e] / degree, ends[order[e]], 0);
    }
    plant(&trees, points);
    for (size_t e = 0; e < edges; e++)
        join(&trees, order[e] / degree, ends[order[e]], e < cut ? 0 : count);

    size_t *names = KG_NEW(arena, size_t, points);
    for (size_t i = 0, next = 0; i < points; i++)
        if (trees.parents[i] == i && trees.sizes[i] >= trees.fewest)
            names[i] = next++ % count;
    for (size_t i = 0; i < points; i++)
        labels[values.rows[i]] = names[root_of(trees.parents, i)];
    kg_arena_release(arena, mark);
}

static void slice(kg_arena *arena, kg_matrix points, size_t axis, kg_values values, size_t count,
                  size_t *labels)
{
    double *keys = kg_doubles(arena, values.count);
    for (size_t i = 0; i < values.count; i++)
        keys[i] = kg_column_of(points, i)[axis];
    const size_t *order = kg_smallest(arena, values.count, keys, values.count);
    for (size_t i = 0; i < values.count; i++)
        labels[values.rows[order[i]]] = i * count / values.count;
}

static void move_centres(kg_matrix points, kg_values values, const size_t *labels,
                         kg_matrix centres)
{
    for (size_t k = 0; k < centres.columns; k++) {
        double *centre = kg_column_of(centres, k), seen = 0;
        for (size_t i = 0; i < values.count; i++) {
            if (labels[values.rows[i]] != k)
                continue;
            seen++;
            for (size_t axis = 0; axis < points.rows; axis++)
                centre[axis] += (kg_column_of(points, i)[axis] - centre[axis]) / seen;
        }
    }
}

void kg_cluster_by_means(kg_arena *arena, const kg_gp *gp, kg_values values, size_t count,
                         size_t *labels)
{
    const kg_mark mark = kg_arena_mark(arena);
    const kg_matrix points = describe(arena, gp, values);
    const size_t size = points.rows;
    const kg_matrix centres = {size, count, size, kg_zeros(arena, size * count)};
    slice(arena, points, size - 1, values, count, labels);
    for (size_t round = 0; round < MEANS_ROUNDS; round++) {
        move_centres(points, values, labels, centres);
        for (size_t i = 0; i < values.count; i++) {
            double least = INFINITY;
            for (size_t k = 0; k < count; k++) {
                const double d2 =
                    distance2(size, kg_column_of(points, i), kg_column_of(centres, k));
                labels[values.rows[i]] = d2 < least ? k : labels[values.rows[i]];
                least = fmin(least, d2);
            }
        }
    }
    kg_arena_release(arena, mark);
}

void kg_cluster_by_slices(kg_arena *arena, const kg_gp *gp, kg_values values, size_t count,
                          size_t *labels)
{
    const kg_mark mark = kg_arena_mark(arena);
    const kg_matrix points = describe(arena, gp, values);
    size_t widest = 0;
    double most = 0;
    for (size_t axis = 0; axis + 1 < points.rows; axis++) {
        double spread = 0;
        for (size_t i = 1; i < values.count; i++)
            spread += kg_square(kg_column_of(points, i)[axis] - points.at[axis]);
        widest = spread > most ? axis : widest;
        most = fmax(most, spread);
    }
    slice(arena, points, widest, values, count, labels);
    kg_arena_release(arena, mark);
}
