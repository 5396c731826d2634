/* How much each expert is believed at a point: a softmax over quadratics of the features.
 *
 * The marginal of a Gaussian mixture has the same form. Fitting it to the experts' own results,
 * rather than to their density, puts its borders where the function changes. */
#ifndef KG_CORE_SURROGATE_GATE_H
#define KG_CORE_SURROGATE_GATE_H

#include "core/gp/trend.h"
#include "core/surrogate/subset.h"

/* It holds scratch memory, so it serves one thread. */
typedef struct {
    kg_features features;
    kg_trend trend;
    kg_matrix coefficients; /* a column for each expert */
    double *at, *d_at, *basis;
} kg_gate;

/* The prior deviations of the coefficients. The larger, the sharper and more curved the borders. */
typedef struct {
    double linear, quadratic;
} kg_gate_freedom;

/* Believes all experts alike. */
kg_gate *kg_gate_create(kg_arena *arena, const kg_dataset *data, size_t experts);
/* Shares the coefficients, and has scratch of its own. */
kg_gate *kg_gate_view(kg_arena *arena, const kg_gate *gate);

/* Fits it to predict the labels, which are by row, of some value rows. */
void kg_gate_fit(kg_arena *arena, kg_gate *gate, const kg_dataset *data, kg_values values,
                 const size_t *labels, kg_gate_freedom freedom);

/* Fills a weight for each expert. They sum to 1. */
void kg_gate_weights(kg_gate *gate, const double *point, double *weights);
/* Follows kg_gate_weights. Adds the gradient of pulls . log(weights), for pulls that sum to 0. */
void kg_gate_backward(kg_gate *gate, const double *point, const double *pulls, double *gradient);

#endif
