/* A Latin hypercube, improved by swaps within columns that lower the sum over pairs of
 * distance^-16. That is a smooth stand-in for the least distance (Morris and Mitchell, Journal of
 * Statistical Planning and Inference 43, 1995). */
#include "core/space/patterns.h"

#include <math.h>

/* A design is made again for each ask, so a large one gets fewer swaps: each visits every point. */
enum { SWAPS_PER_POINT = 16, MOST_VISITS = 400000 };
/* Designs past this are so wide that all their distances are much the same. */
static const double MAX_IMPROVED_WORK = 1e8;
/* Keeps the crowding of equal points finite. */
static const double SOFTENING = 1e-9;

typedef struct {
    size_t count, dimension;
    double *units;
    double *distances; /* squared, count by count; infinite from a point to itself */
    double *changes;   /* by point: what the swap at hand adds to its distance from the first */
} hypercube;

static void swap(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

static void fill_column(const hypercube *cube, const kg_region *region, size_t v, kg_random *random)
{
    /* One offset for all strata gives each value of a discrete variable its share, give or take
     * one point. */
    const bool discrete = isfinite(kg_variable_size(&kg_region_space(region)->variables[v]));
    const double offset = kg_random_uniform(random);
    double *column = &cube->units[v];
    for (size_t i = 0; i < cube->count; i++) {
        const double place = (double)i + (discrete ? offset : kg_place_in_stratum(random));
        column[i * cube->dimension] = kg_region_quantile(region, v, place / (double)cube->count);
        swap(&column[i * cube->dimension],
             &column[kg_random_below(random, i + 1) * cube->dimension]);
    }
}

static double crowding(double squared_distance)
{
    const double second = 1 / (squared_distance + SOFTENING), fourth = second * second;
    return (fourth * fourth) * (fourth * fourth);
}

static void try_swap(const hypercube *cube, size_t a, size_t b, size_t v)
{
    const size_t count = cube->count, dimension = cube->dimension;
    double *column = &cube->units[v], *changes = cube->changes;
    double *from_a = &cube->distances[a * count], *from_b = &cube->distances[b * count];
    for (size_t i = 0; i < count; i++)
        changes[i] = kg_squared_gap(column[b * dimension], column[i * dimension]) -
                     kg_squared_gap(column[a * dimension], column[i * dimension]);
    changes[a] = changes[b] = 0;
    double gain = 0;
#pragma omp simd reduction(+ : gain)
    for (size_t i = 0; i < count; i++)
        gain += (crowding(from_a[i]) - crowding(from_a[i] + changes[i])) +
                (crowding(from_b[i]) - crowding(from_b[i] - changes[i]));
    if (gain <= 0)
        return;
    swap(&column[a * dimension], &column[b * dimension]);
    for (size_t i = 0; i < count; i++) {
        cube->distances[i * count + a] = from_a[i] += changes[i];
        cube->distances[i * count + b] = from_b[i] -= changes[i];
    }
}

static size_t nearest_neighbour(const hypercube *cube, size_t point)
{
    const double *distances = &cube->distances[point * cube->count];
    size_t nearest = 0;
    for (size_t i = 1; i < cube->count; i++)
        if (distances[i] < distances[nearest])
            nearest = i;
    return nearest;
}

/* The more crowded of two random points, so that swaps go where they are needed. */
static size_t pick_crowded(const hypercube *cube, kg_random *random)
{
    const size_t a = kg_random_below(random, cube->count), b = kg_random_below(random, cube->count);
    const double room_a = cube->distances[a * cube->count + nearest_neighbour(cube, a)];
    const double room_b = cube->distances[b * cube->count + nearest_neighbour(cube, b)];
    return room_a < room_b ? a : b;
}

static void spread(kg_arena *arena, hypercube *cube, kg_random *random)
{
    const size_t count = cube->count, dimension = cube->dimension;
    kg_mark const mark = kg_arena_mark(arena);
    cube->distances = kg_doubles(arena, count * count);
    cube->changes = kg_doubles(arena, count);
    for (size_t a = 0; a < count; a++) {
        cube->distances[a * count + a] = INFINITY;
        for (size_t b = 0; b < a; b++)
            cube->distances[a * count + b] = cube->distances[b * count + a] = kg_squared_distance(
                dimension, &cube->units[a * dimension], &cube->units[b * dimension]);
    }
    for (size_t attempt = 0; attempt < SWAPS_PER_POINT * count && attempt * count < MOST_VISITS;
         attempt++) {
        const size_t a = pick_crowded(cube, random);
        const size_t b = (a + 1 + kg_random_below(random, count - 1)) % count;
        try_swap(cube, a, b, kg_random_below(random, dimension));
    }
    kg_arena_release(arena, mark);
}

void kg_latin_hypercube(kg_arena *arena, const kg_region *region, kg_random *random, size_t count,
                        double *units)
{
    hypercube cube = {.count = count, .dimension = kg_region_space(region)->count};
    cube.units = units;
    for (size_t v = 0; v < cube.dimension; v++)
        fill_column(&cube, region, v, random);
    if (cube.dimension > 1 && count > 2 && count <= KG_MAX_MAXIMIN_COUNT &&
        (double)(count * count * cube.dimension) <= MAX_IMPROVED_WORK)
        spread(arena, &cube, random);
}
