/* With gap = z_i - z between site i and the column's site, a for is_value, and t for tangents:
 *
 *   cov = a_i a k + 2 k1 (a t_i.gap - a_i t.gap - t_i.t) - 4 k2 (t_i.gap) (t.gap)
 */
#include "core/gp/covariance.h"

#include "core/gp/additive.h"
#include "core/math/vector.h"

kg_column kg_column_create(kg_arena *arena, const kg_kernel *kernel, const double *interaction,
                           const kg_sites *sites)
{
    const size_t stride = sites->positions.stride, axes = sites->positions.columns;
    kg_column column = {
        .kernel = kernel,
        .interaction = interaction,
        .sites = sites,
        .site = {kg_zeros(arena, axes), kg_zeros(arena, axes), 1},
    };
    double **const arrays[] = {
        &column.value,       &column.r2,       &column.k1,        &column.pull,
        &column.k2,          &column.k3,       &column.own_along, &column.site_along,
        &column.tangent_dot, &column.own_pull, &column.site_pull, &column.tangent_pull,
    };
    const size_t for_values = 4;
    const size_t count = sites->tangents.at ? sizeof arrays / sizeof arrays[0] : for_values;
    double *memory = kg_zeros(arena, count * stride);
    for (size_t i = 0; i < count; i++)
        *arrays[i] = memory + i * stride;
    if (interaction) {
        column.d_interaction = kg_zeros(arena, stride);
        column.axis_slopes = (kg_matrix){stride, axes, stride, kg_zeros(arena, stride * axes)};
    }
    return column;
}

void kg_column_select(kg_column *column, size_t index)
{
    const kg_sites *sites = column->sites;
    for (size_t axis = 0; axis < sites->positions.columns; axis++)
        column->site.position[axis] = kg_column_of(sites->positions, axis)[index];
    if (!sites->tangents.at)
        return;
    column->site.is_value = sites->is_value[index];
    for (size_t axis = 0; axis < sites->tangents.columns; axis++)
        column->site.tangent[axis] = kg_column_of(sites->tangents, axis)[index];
}

/* Differences, not expanded squares: near an optimum the points are too close for those. */
KG_VECTORIZED static void squared_distances(const kg_column *column)
{
    const kg_matrix positions = column->sites->positions;
    const double *position = column->site.position, reach = column->kernel->reach;
    for (size_t i = column->first; i < column->count; i += KG_LANES) {
        double sums[KG_LANES] = {0};
        for (size_t axis = 0; axis < positions.columns; axis++) {
            const double *others = kg_column_of(positions, axis) + i;
#pragma omp simd
            for (size_t lane = 0; lane < KG_LANES; lane++)
                sums[lane] += kg_square(others[lane] - position[axis]);
        }
        double *r2 = column->r2 + i;
#pragma omp simd
        for (size_t lane = 0; lane < KG_LANES; lane++)
            r2[lane] = sums[lane] < reach ? sums[lane] : reach;
    }
}

KG_VECTORIZED static void apply_tangents(const kg_column *column)
{
    const kg_column c = *column;
    const size_t length = c.count - c.first;
    kg_fill(length, 0, c.own_along + c.first);
    kg_fill(length, 0, c.site_along + c.first);
    kg_fill(length, 0, c.tangent_dot + c.first);
    for (size_t axis = 0; axis < c.sites->positions.columns; axis++) {
        const double *positions = kg_column_of(c.sites->positions, axis);
        const double *tangents = kg_column_of(c.sites->tangents, axis);
        const double position = c.site.position[axis], tangent = c.site.tangent[axis];
#pragma omp simd
        for (size_t i = c.first; i < c.count; i++) {
            const double gap = positions[i] - position;
            c.own_along[i] += tangents[i] * gap;
            c.site_along[i] += tangent * gap;
            c.tangent_dot[i] += tangents[i] * tangent;
        }
    }
    const double *is_value = c.sites->is_value, a = c.site.is_value;
#pragma omp simd
    for (size_t i = c.first; i < c.count; i++) {
        const double linear = a * c.own_along[i] - is_value[i] * c.site_along[i] - c.tangent_dot[i];
        c.value[i] = is_value[i] * a * c.value[i] + 2 * c.k1[i] * linear -
                     4 * c.k2[i] * c.own_along[i] * c.site_along[i];
    }
}

void kg_column_evaluate(kg_column *column, size_t first)
{
    first -= first % KG_LANES;
    column->first = first;
    column->count = kg_padded(column->sites->positions.rows);
    if (column->interaction) {
        kg_additive_evaluate(column);
        return;
    }
    const size_t length = column->count - first;
    squared_distances(column);
    column->kernel->evaluate(length, column->r2 + first, column->value + first, column->k1 + first);
    if (!column->sites->tangents.at)
        return;
    column->kernel->curvature(length, column->r2 + first, column->k1 + first, column->k2 + first,
                              column->k3 + first);
    apply_tangents(column);
}

KG_VECTORIZED static void pull_along(const kg_column *column, const double *weights, size_t axis)
{
    const kg_column c = *column;
    const double *slopes = kg_column_of(c.axis_slopes, axis);
#pragma omp simd
    for (size_t i = c.first; i < c.count; i++)
        c.pull[i] = 2 * weights[i] * c.k1[i] * slopes[i];
}

KG_VECTORIZED static void backward_values(const kg_column *column, const double *weights,
                                          const kg_site *d_site, const kg_sites *d_sites)
{
    const kg_column c = *column;
#pragma omp simd
    for (size_t i = c.first; i < c.count; i++)
        c.pull[i] = 2 * weights[i] * c.k1[i];
    for (size_t axis = 0; axis < c.sites->positions.columns; axis++) {
        const double *positions = kg_column_of(c.sites->positions, axis);
        const double position = c.site.position[axis];
        if (c.interaction)
            pull_along(column, weights, axis);
        /* r2 has been used up, so it takes what nobody asked for. */
        double *d_positions = d_sites ? kg_column_of(d_sites->positions, axis) : c.r2;
        double sums[KG_LANES] = {0};
        for (size_t i = c.first; i < c.count; i += KG_LANES) {
#pragma omp simd
            for (size_t lane = 0; lane < KG_LANES; lane++) {
                const double d_gap = c.pull[i + lane] * (positions[i + lane] - position);
                d_positions[i + lane] += d_gap;
                sums[lane] += d_gap;
            }
        }
        d_site->position[axis] = -(((sums[0] + sums[4]) + (sums[2] + sums[6])) +
                                   ((sums[1] + sums[5]) + (sums[3] + sums[7])));
    }
}

KG_VECTORIZED static void backward_tangents(const kg_column *column, const double *weights,
                                            const kg_site *d_site, const kg_sites *d_sites)
{
    const kg_column c = *column;
    const double *is_value = c.sites->is_value, a = c.site.is_value;
#pragma omp simd
    for (size_t i = c.first; i < c.count; i++) {
        const double own = c.own_along[i], site = c.site_along[i], weight = 2 * weights[i];
        const double linear = a * own - is_value[i] * site - c.tangent_dot[i];
        c.pull[i] =
            weight * (is_value[i] * a * c.k1[i] + 2 * c.k2[i] * linear - 4 * c.k3[i] * own * site);
        c.own_pull[i] = weight * (a * c.k1[i] - 2 * c.k2[i] * site);
        c.site_pull[i] = -weight * (is_value[i] * c.k1[i] + 2 * c.k2[i] * own);
        c.tangent_pull[i] = -weight * c.k1[i];
    }
    for (size_t axis = 0; axis < c.sites->positions.columns; axis++) {
        const double *positions = kg_column_of(c.sites->positions, axis);
        const double *tangents = kg_column_of(c.sites->tangents, axis);
        const double position = c.site.position[axis], tangent = c.site.tangent[axis];
        double *d_positions = d_sites ? kg_column_of(d_sites->positions, axis) : c.r2;
        double *d_tangents = d_sites ? kg_column_of(d_sites->tangents, axis) : c.r2;
        double d_position = 0, d_tangent = 0;
#pragma omp simd reduction(+ : d_position, d_tangent)
        for (size_t i = c.first; i < c.count; i++) {
            const double gap = positions[i] - position;
            const double d_gap =
                c.pull[i] * gap + c.own_pull[i] * tangents[i] + c.site_pull[i] * tangent;
            d_positions[i] += d_gap;
            d_position -= d_gap;
            d_tangents[i] += c.own_pull[i] * gap + c.tangent_pull[i] * tangent;
            d_tangent += c.site_pull[i] * gap + c.tangent_pull[i] * tangents[i];
        }
        d_site->position[axis] = d_position;
        d_site->tangent[axis] = d_tangent;
    }
}

void kg_column_backward(kg_column *column, const double *weights, const kg_site *d_site,
                        const kg_sites *d_sites)
{
    if (column->sites->tangents.at)
        backward_tangents(column, weights, d_site, d_sites);
    else
        backward_values(column, weights, d_site, d_sites);
}
