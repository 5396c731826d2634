/* The expected gain in the volume that a set of results dominates. All objectives are minimized.
 *
 * What the set does not dominate is kept as disjoint boxes. Objectives are independent, so the
 * expected gain in a box is a product of one-dimensional shortfalls. */
#ifndef KG_CORE_SEARCH_HYPERVOLUME_H
#define KG_CORE_SEARCH_HYPERVOLUME_H

#include "core/math/arena.h"
#include "core/math/normal.h"

typedef struct kg_front kg_front;

/* How one objective is measured. Beliefs are Gaussian in a model's units, but the volume that
 * matters is in the user's. */
typedef struct {
    double floor, reference; /* nothing counts below the one, or above the other */
    double (*length)(const void *context, double value); /* increasing */
    const void *context;
} kg_ruler;

/* A front too intricate to split is thinned. */
kg_front *kg_front_create(kg_arena *arena, size_t objectives, size_t count, const double *results,
                          const kg_ruler *rulers);

/* The log of the expected gain, which may be minus infinity. Sets each objective's d_mean and
 * d_sd in slopes. */
double kg_front_log_gain(kg_front *front, const kg_moments *at, kg_score *slopes);

#endif
