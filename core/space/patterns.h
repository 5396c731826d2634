/* Even patterns over the box around a region. Each writes count unit points, row by row, whose
 * floats are off the faces of the box. They have yet to pass kg_region_round. */
#ifndef KG_CORE_SPACE_PATTERNS_H
#define KG_CORE_SPACE_PATTERNS_H

#include "core/space/region.h"

/* A larger hypercube is left as it was drawn, since spreading it takes a table of all pairs. */
enum { KG_MAX_MAXIMIN_COUNT = 1024 };

void kg_latin_hypercube(kg_arena *arena, const kg_region *region, kg_random *random, size_t count,
                        double *units);
void kg_sobol_points(kg_arena *arena, const kg_region *region, kg_random *random, size_t count,
                     double *units);

/* What one coordinate adds to a squared distance. Different categories are 1 apart. */
static inline double kg_squared_gap(double a, double b)
{
    const double squared = (a - b) * (a - b);
    return squared < 1 ? squared : 1;
}

static inline double kg_squared_distance(size_t dimension, const double *a, const double *b)
{
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t v = 0; v < dimension; v++)
        sum += kg_squared_gap(a[v], b[v]);
    return sum;
}

/* A random place within a stratum of width 1, clear of its ends. */
static inline double kg_place_in_stratum(kg_random *random)
{
    return 0.05 + 0.9 * kg_random_uniform(random);
}

#endif
