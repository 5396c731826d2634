#include "core/gp/posterior.h"

#include "core/math/vector.h"

enum { BLOCK = 64 };
/* A variance is a difference, which cannot resolve less than this share of the prior. */
static const double LEAST_VARIANCE = 1e-15;

kg_posterior *kg_posterior_create(kg_arena *arena, const kg_gp *gp)
{
    const size_t axes = gp->embedding.axis_count, functions = gp->basis.columns;
    kg_posterior *posterior = KG_NEW(arena, kg_posterior, 1);
    *posterior = (kg_posterior){
        .gp = gp,
        .column = kg_column_create(arena, gp->column.kernel, gp->column.interaction, &gp->sites),
        .d_site = {kg_doubles(arena, axes), kg_doubles(arena, axes), 0},
        .features = kg_doubles(arena, gp->features.count + 1),
        .d_features = kg_doubles(arena, gp->features.count + 1),
        .coefficients = kg_doubles(arena, functions),
        .weights = kg_zeros(arena, gp->capacity),
        .cross = {gp->count, BLOCK, gp->capacity, kg_doubles(arena, gp->capacity * BLOCK)},
        .basis = {functions, BLOCK, kg_padded(functions + 1),
                  kg_zeros(arena, kg_padded(functions + 1) * BLOCK)},
        .prior = kg_doubles(arena, BLOCK),
    };
    return posterior;
}

/* Fills one slot of the block, leaving out the trend's share of the covariances with the rows.
 * Returns the posterior mean. */
static double load(kg_posterior *self, size_t slot, size_t task, const double *point)
{
    const kg_gp *gp = self->gp;
    kg_features_of(&gp->features, point, self->features);
    kg_embed(&gp->embedding, gp->link_weights, self->features, self->column.site.position);
    kg_column_evaluate(&self->column, 0);
    double *cross = kg_column_of(self->cross, slot);
    kg_copy(gp->count, self->column.value, cross);
    kg_gp_couple(gp, task, 0, cross);

    const size_t width = gp->trend.width, target = kg_gp_target_task(gp, task);
    double *basis = kg_column_of(self->basis, slot);
    if (gp->task_count > 1)
        kg_fill(gp->basis.columns, 0, basis);
    kg_trend_basis(&gp->trend, self->features, basis + task * width);
    if (target != task)
        kg_copy(width, basis + task * width, basis + target * width);
    double mean = kg_dot(gp->count, cross, gp->alpha);
    double prior = gp->coupling[task * gp->task_count + task];
    for (size_t f = 0; f < gp->basis.columns; f++) {
        mean += basis[f] * gp->beta[f];
        prior += gp->trend_weights[f] * basis[f] * basis[f];
        basis[f] *= gp->trend_weights[f];
    }
    self->prior[slot] = prior;
    return mean;
}

/* Completes the covariances in the first slots, and solves them against the factor. */
static void whiten(kg_posterior *self, size_t count)
{
    const kg_gp *gp = self->gp;
    kg_matrix cross = self->cross, basis = self->basis;
    cross.rows = gp->count;
    cross.columns = basis.columns = count;
    if (count == 1) {
        kg_add_product(gp->basis, basis.at, cross.at);
        kg_solve_lower(gp->factor, cross.at);
    } else {
        kg_add_matrix_product(gp->basis, basis, cross);
        kg_solve_columns(gp->factor, cross);
    }
}

/* Over the signal. */
static double variance_of(const kg_posterior *self, size_t slot)
{
    const double *whitened = kg_column_of(self->cross, slot);
    const double explained = kg_dot(self->gp->count, whitened, whitened);
    return fmax(self->prior[slot] - explained, LEAST_VARIANCE * self->prior[slot]);
}

void kg_posterior_batch(kg_posterior *posterior, size_t member, size_t count, const double *points,
                        kg_moments *moments)
{
    const kg_gp *gp = posterior->gp;
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t size = kg_fewer(BLOCK, count - first);
        for (size_t slot = 0; slot < size; slot++) {
            const double *point = points + (first + slot) * gp->data->space->count;
            moments[first + slot].mean =
                load(posterior, slot, kg_task_of(&gp->features, member, point), point);
        }
        whiten(posterior, size);
        for (size_t slot = 0; slot < size; slot++)
            moments[first + slot].sd = sqrt(gp->signal * variance_of(posterior, slot));
    }
}

/* The gradient of weights . (kernel covariances) + coefficients . basis at the point in slot 0. */
static void backward(kg_posterior *self, size_t task, const double *point, const double *weights,
                     const double *coefficients, double *gradient)
{
    const kg_gp *gp = self->gp;
    kg_copy(gp->count, weights, self->weights);
    kg_gp_couple(gp, task, 0, self->weights);
    kg_column_backward(&self->column, self->weights, &self->d_site, NULL);
    kg_fill(gp->features.count + 1, 0, self->d_features);
    kg_embed_backward(&gp->embedding, gp->link_weights, self->d_site.position, self->d_features);
    kg_trend_backward(&gp->trend, self->features, coefficients + task * gp->trend.width,
                      self->d_features);
    const size_t target = kg_gp_target_task(gp, task);
    if (target != task)
        kg_trend_backward(&gp->trend, self->features, coefficients + target * gp->trend.width,
                          self->d_features);
    for (size_t v = 0; v < gp->data->space->count; v++) {
        const kg_feature_span *span = &gp->features.spans[v];
        const bool ordered = span->count && span->first < gp->features.ordered_count;
        gradient[v] =
            ordered ? self->d_features[span->first] * kg_feature_slope(&gp->features, v, point[v])
                    : 0;
    }
}

kg_moments kg_posterior_at(kg_posterior *posterior, size_t member, const double *point,
                           double *d_mean, double *d_sd)
{
    const kg_gp *gp = posterior->gp;
    const size_t task = kg_task_of(&gp->features, member, point);
    kg_moments moments = {.mean = load(posterior, 0, task, point)};
    if (d_mean)
        backward(posterior, task, point, gp->alpha, gp->beta, d_mean);
    if (!d_sd)
        return moments;

    whiten(posterior, 1);
    moments.sd = sqrt(gp->signal * variance_of(posterior, 0));
    double *solved = posterior->cross.at;
    kg_solve_upper(gp->factor, solved);
    kg_transposed_product(gp->basis, solved, posterior->coefficients);
    for (size_t f = 0; f < gp->basis.columns; f++)
        posterior->coefficients[f] =
            gp->trend_weights[f] * posterior->coefficients[f] - posterior->basis.at[f];
    backward(posterior, task, point, solved, posterior->coefficients, d_sd);
    for (size_t v = 0; v < gp->data->space->count; v++)
        d_sd[v] *= -gp->signal / moments.sd;
    return moments;
}

void kg_posterior_covariance(kg_arena *arena, kg_posterior *posterior, const size_t *members,
                             const double *points, kg_matrix covariance)
{
    const kg_gp *gp = posterior->gp;
    const kg_mark mark = kg_arena_mark(arena);
    const size_t count = covariance.rows, stride = kg_padded(count);
    const size_t axes = gp->embedding.axis_count, functions = gp->basis.columns;
    const kg_sites sites = {.positions = {count, axes, stride, kg_zeros(arena, stride * axes)}};
    const kg_matrix roots = {count, functions, stride, kg_doubles(arena, stride * functions)};
    const kg_matrix whitened = {gp->count, count, gp->capacity,
                                kg_doubles(arena, gp->capacity * count)};
    size_t *tasks = KG_NEW(arena, size_t, count);
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t size = kg_fewer(BLOCK, count - first);
        for (size_t slot = 0, i = first; slot < size; slot++, i++) {
            const double *point = points + i * gp->data->space->count;
            tasks[i] = kg_task_of(&gp->features, members[i], point);
            (void)load(posterior, slot, tasks[i], point);
            for (size_t axis = 0; axis < axes; axis++)
                kg_column_of(sites.positions, axis)[i] = posterior->column.site.position[axis];
            for (size_t f = 0; f < functions; f++)
                kg_column_of(roots, f)[i] =
                    kg_column_of(posterior->basis, slot)[f] / sqrt(gp->trend_weights[f]);
        }
        whiten(posterior, size);
        kg_copy(size * gp->capacity, posterior->cross.at, kg_column_of(whitened, first));
    }

    kg_column column = kg_column_create(arena, gp->column.kernel, gp->column.interaction, &sites);
    for (size_t j = 0; j < count; j++) {
        kg_column_select(&column, j);
        kg_column_evaluate(&column, j);
        for (size_t i = j; i < count; i++)
            kg_column_of(covariance, j)[i] =
                gp->coupling[tasks[j] * gp->task_count + tasks[i]] * column.value[i];
    }
    kg_add_outer(roots, covariance);
    kg_subtract_inner(whitened, covariance);
    for (size_t j = 0; j < count; j++)
        for (size_t i = j; i < count; i++)
            kg_column_of(covariance, j)[i] *= gp->signal;
    kg_arena_release(arena, mark);
}

bool kg_gp_observe(kg_gp *gp, kg_posterior *posterior, size_t member, const double *point,
                   double value, double variance)
{
    const size_t row = gp->count, task = kg_task_of(&gp->features, member, point);
    if (row == gp->capacity)
        return false;
    const double mean = load(posterior, 0, task, point);
    whiten(posterior, 1);
    const double pivot =
        sqrt(variance_of(posterior, 0) + gp->jitter * posterior->prior[0] + variance / gp->signal);
    for (size_t r = 0; r < row; r++)
        kg_column_of(gp->factor, r)[row] = posterior->cross.at[r];
    kg_column_of(gp->factor, row)[row] = pivot;
    for (size_t axis = 0; axis < gp->embedding.axis_count; axis++)
        kg_column_of(gp->sites.positions, axis)[row] = posterior->column.site.position[axis];
    for (size_t f = 0; f < gp->basis.columns; f++)
        kg_column_of(gp->basis, f)[row] = posterior->basis.at[f] / gp->trend_weights[f];
    gp->tasks[row] = task;
    gp->whitened[row] = (value - mean) / pivot;
    kg_gp_solve(gp, row + 1);
    return true;
}

void kg_gp_forget(kg_gp *gp)
{
    if (gp->count > gp->data->row_count)
        kg_gp_solve(gp, gp->data->row_count);
}
