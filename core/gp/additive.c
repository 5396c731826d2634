#include "core/gp/additive.h"

#include "core/math/vector.h"

/* With many more, the product could overflow. */
enum { MOST_ADDED_FEATURES = 128 };

bool kg_can_add(const kg_features *features)
{
    const size_t variables = features->space->count - (features->fidelity_levels > 1);
    return variables > 1 && features->count <= MOST_ADDED_FEATURES;
}

/* The product is kept less its 1, so that a small interaction loses no digits. */
KG_VECTORIZED static void multiply_axis(const kg_column *column, size_t axis)
{
    const kg_column c = *column;
    const double *positions = kg_column_of(c.sites->positions, axis);
    const double position = c.site.position[axis], w = *c.interaction, reach = c.kernel->reach;
    double *slopes = kg_column_of(c.axis_slopes, axis), *along = c.pull;
#pragma omp simd
    for (size_t i = c.first; i < c.count; i++) {
        const double r2 = kg_square(positions[i] - position);
        c.r2[i] = r2 < reach ? r2 : reach;
    }
    c.kernel->evaluate(c.count - c.first, c.r2 + c.first, along + c.first, slopes + c.first);
#pragma omp simd
    for (size_t i = c.first; i < c.count; i++) {
        const double effect = w * along[i], inverse = 1 / (1 + effect);
        c.value[i] += effect * (1 + c.value[i]);
        c.d_interaction[i] += effect * inverse;
        slopes[i] *= w * inverse;
    }
}

KG_VECTORIZED void kg_additive_evaluate(const kg_column *column)
{
    const kg_column c = *column;
    const size_t axes = c.sites->positions.columns;
    const double w = *c.interaction;
    kg_fill(c.count - c.first, 0, c.value + c.first);
    kg_fill(c.count - c.first, 0, c.d_interaction + c.first);
    double total = 0;
    for (size_t axis = 0; axis < axes; axis++) {
        multiply_axis(column, axis);
        total += w * (1 + total);
    }
    const double inverse = 1 / total;
    const double d_log_total = (1 + total) * inverse * (double)axes * w / (1 + w);
#pragma omp simd
    for (size_t i = c.first; i < c.count; i++) {
        c.k1[i] = (1 + c.value[i]) * inverse;
        c.value[i] *= inverse;
        c.d_interaction[i] = c.k1[i] * c.d_interaction[i] - c.value[i] * d_log_total;
    }
}
