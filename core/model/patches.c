#include "core/model/patches.h"

#include "core/math/rank.h"
#include "core/math/vector.h"

enum { MOST_INSIDE = 300, HALO = KG_MOST_PATCH_ROWS - MOST_INSIDE };

typedef struct {
    kg_arena *arena;
    const kg_fitted *fitted;
    const kg_patch_tour *tour;
    size_t dimension;
    double *scales;
    double *lower, *upper; /* of the cell at hand */
} descent;

/* The rows that are left for a cell, in their original order. */
typedef struct {
    size_t count, inside_count;
    size_t *rows;
    double *distances; /* squared, to the cell; negative inside it */
} cell;

typedef struct {
    size_t count;
    size_t *indices;
} queries;

static const double *point_of(const descent *self, const cell *within, size_t i)
{
    return self->fitted->data->rows[within->rows[i]].point;
}

static void visit(const descent *self, const cell *leaf, queries asked)
{
    /* Only replicates, which no cut can part, are ever more than this. */
    const size_t count = kg_fewer(leaf->count, KG_MOST_PATCH_ROWS);
    kg_row *rows = KG_NEW(self->arena, kg_row, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = self->fitted->data->rows[leaf->rows[i]];
    kg_dataset data = *self->fitted->data;
    data.rows = rows;
    data.row_count = count;
    kg_surrogate *surrogate =
        kg_surrogate_create(self->arena, &data, &self->fitted->choice, 0, true);
    if (surrogate) {
        surrogate->member = self->fitted->surrogate->member;
        surrogate->band_factor = self->fitted->surrogate->band_factor;
    }
    self->tour->visit(self->tour->context,
                      &(kg_patch){surrogate, self->lower, self->upper, asked.count, asked.indices});
}

/* Cuts at the mean of the variable that spreads over the most length scales. False if none does. */
static bool find_cut(const descent *self, const cell *parent, size_t *variable, double *cut)
{
    double *sums = kg_zeros(self->arena, self->dimension);
    double *squares = kg_zeros(self->arena, self->dimension);
    const double *first = NULL;
    for (size_t i = 0; i < parent->count; i++) {
        if (parent->distances[i] >= 0)
            continue;
        const double *point = point_of(self, parent, i);
        first = first ? first : point;
        for (size_t v = 0; v < self->dimension; v++) {
            sums[v] += point[v] - first[v];
            squares[v] += kg_square(point[v] - first[v]);
        }
    }
    double widest = 0;
    for (size_t v = 0; first && v < self->dimension; v++) {
        const double mean = sums[v] / (double)parent->inside_count;
        const double variance = squares[v] / (double)parent->inside_count - kg_square(mean);
        if (variance > 1e-24 && variance * kg_square(self->scales[v]) > widest) {
            widest = variance * kg_square(self->scales[v]);
            *variable = v;
            *cut = first[v] + mean;
        }
    }
    return widest > 0;
}

/* The squared distance along one variable from a value to a range. Categories are 1 apart. */
static double gap2(const descent *self, size_t variable, double value, const double range[2])
{
    const double gap = fmax(fmax(range[0] - value, value - range[1]), 0);
    const bool categorical = self->fitted->data->space->variables[variable].type == KG_CATEGORICAL;
    return kg_square(self->scales[variable] * (categorical ? gap > 0 : gap));
}

/* Narrows a cell to a new range of one variable, and drops the rows that are now too far. */
static cell narrow(const descent *self, const cell *parent, size_t variable, const double range[2])
{
    const double old[] = {self->lower[variable], self->upper[variable]};
    cell child = {0, 0, KG_NEW(self->arena, size_t, parent->count),
                  kg_doubles(self->arena, parent->count)};
    const kg_mark mark = kg_arena_mark(self->arena);
    double *keys = kg_doubles(self->arena, parent->count);
    for (size_t i = 0; i < parent->count; i++) {
        const double value = point_of(self, parent, i)[variable];
        const bool inside = parent->distances[i] < 0 && value > range[0] && value <= range[1];
        const double distance = fmax(parent->distances[i], 0) + gap2(self, variable, value, range) -
                                gap2(self, variable, value, old);
        child.distances[i] = inside ? -1 : fmax(distance, 0);
        keys[i] = inside ? INFINITY : child.distances[i];
        child.inside_count += inside;
    }
    const size_t halo = kg_fewer(HALO, parent->count - child.inside_count);
    const size_t *nearest = kg_smallest(self->arena, parent->count, keys, halo);
    for (size_t n = 0; n < halo; n++)
        keys[nearest[n]] = -1;
    for (size_t i = 0; i < parent->count; i++) {
        if (keys[i] >= 0 && child.distances[i] >= 0)
            continue;
        child.rows[child.count] = parent->rows[i];
        child.distances[child.count++] = child.distances[i];
    }
    kg_arena_release(self->arena, mark);
    return child;
}

/* Moves the queries up to the cut to the front, and returns how many they are. */
static size_t part_queries(const descent *self, queries asked, size_t variable, double cut)
{
    size_t below = 0;
    for (size_t i = 0; i < asked.count; i++) {
        const size_t index = asked.indices[i];
        if (self->tour->points[index * self->dimension + variable] <= cut) {
            asked.indices[i] = asked.indices[below];
            asked.indices[below++] = index;
        }
    }
    return below;
}

static void descend(const descent *self, const cell *parent, queries asked)
{
    size_t variable = 0;
    double cut = 0;
    if (parent->inside_count <= MOST_INSIDE || !find_cut(self, parent, &variable, &cut)) {
        visit(self, parent, asked);
        return;
    }
    const size_t below = part_queries(self, asked, variable, cut);
    const queries sides[] = {{below, asked.indices}, {asked.count - below, asked.indices + below}};
    const double edges[] = {self->lower[variable], cut, self->upper[variable]};
    for (size_t side = 0; side < 2; side++) {
        if (!sides[side].count)
            continue;
        const kg_mark mark = kg_arena_mark(self->arena);
        const cell child = narrow(self, parent, variable, edges + side);
        self->lower[variable] = edges[side];
        self->upper[variable] = edges[side + 1];
        if (child.inside_count < parent->inside_count)
            descend(self, &child, sides[side]);
        else
            visit(self, &child, sides[side]);
        self->lower[variable] = edges[0];
        self->upper[variable] = edges[2];
        kg_arena_release(self->arena, mark);
    }
}

void kg_visit_patches(kg_arena *arena, const kg_fitted *fitted, const kg_patch_tour *tour)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t dimension = fitted->data->space->count, rows = fitted->data->row_count;
    const descent self = {arena,
                          fitted,
                          tour,
                          dimension,
                          kg_doubles(arena, dimension),
                          kg_doubles(arena, dimension),
                          kg_doubles(arena, dimension)};
    kg_fill(dimension, -INFINITY, self.lower);
    kg_fill(dimension, INFINITY, self.upper);
    const queries asked = {tour->count, KG_NEW(arena, size_t, tour->count)};
    for (size_t i = 0; i < tour->count; i++)
        asked.indices[i] = i;

    if (fitted->local) {
        for (size_t v = 0; v < dimension; v++)
            self.scales[v] = kg_inverse_scale(fitted->surrogate->mixture.experts[0], v);
        const cell whole = {rows, rows, KG_NEW(arena, size_t, rows), kg_doubles(arena, rows)};
        for (size_t r = 0; r < rows; r++)
            whole.rows[r] = r;
        kg_fill(rows, -1, whole.distances);
        descend(&self, &whole, asked);
    } else {
        tour->visit(tour->context, &(kg_patch){kg_surrogate_view(arena, fitted->surrogate),
                                               self.lower, self.upper, asked.count, asked.indices});
    }
    kg_arena_release(arena, mark);
}

bool kg_patch_holds(const kg_patch *patch, const double *point)
{
    for (size_t v = 0; v < patch->surrogate->mixture.data->space->count; v++)
        if (point[v] <= patch->lower[v] || point[v] > patch->upper[v])
            return false;
    return true;
}

size_t kg_patches_doubles(const kg_dataset *data)
{
    /* Two numbers for each row at each level, where lopsided cuts may shrink cells slowly. */
    return 24 * data->row_count +
           4 * kg_gp_doubles(data->space, data->member_count, KG_MOST_PATCH_ROWS);
}
