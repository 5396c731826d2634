/* A box cut by linear constraints, and the nearest point in it. */
#ifndef KG_CORE_SPACE_POLYTOPE_H
#define KG_CORE_SPACE_POLYTOPE_H

#include "core/math/arena.h"

/* How far a sum of an asked point may be past its limit, relative to the size of its terms. */
#define KG_SUM_TOLERANCE 1e-12

/* lower[r] <= sum of weights[r * columns + c] * x[c] <= upper[r], for each row r. */
typedef struct {
    size_t rows, columns;
    double *weights, *lower, *upper;
} kg_rows;

typedef struct {
    double *low, *high;
} kg_box;

/* The outcome of a search whose work is bounded. */
typedef enum { KG_FOUND, KG_NONE_EXISTS, KG_GAVE_UP } kg_verdict;

typedef struct kg_projector kg_projector;

kg_projector *kg_projector_create(kg_arena *arena, const kg_rows *rows);

/* Writes to x a point of the polytope near target, distance in each column being measured in
 * units of its reach. With one row it is the nearest. */
kg_verdict kg_project(kg_projector *projector, kg_box box, const double *target,
                      const double *reach, double *x);

#endif
