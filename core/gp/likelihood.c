/* With K the covariance over the signal, the likelihood's derivative in K is
 *
 *   W = (alpha alpha' / signal - K^-1) / 2
 *
 * and one backward pass carries it through each part of K. A profiled signal is at its optimum,
 * so it may be held fixed. */
#include "core/gp/likelihood.h"

#include "core/math/vector.h"

static kg_matrix shaped_like(kg_arena *arena, kg_matrix matrix)
{
    if (matrix.at)
        matrix.at = kg_doubles(arena, matrix.stride * matrix.columns);
    return matrix;
}

kg_gradient_pass kg_gradient_pass_create(kg_arena *arena, kg_gp *gp)
{
    const size_t axes = gp->embedding.axis_count;
    return (kg_gradient_pass){
        .gp = gp,
        .d_sites = {shaped_like(arena, gp->sites.positions), shaped_like(arena, gp->sites.tangents),
                    NULL},
        .d_site = {kg_doubles(arena, axes), kg_doubles(arena, axes), 0},
        .weights = kg_zeros(arena, gp->capacity),
        .diagonal = kg_zeros(arena, gp->capacity),
        .d_coupling = kg_doubles(arena, gp->task_count * gp->task_count),
    };
}

static void through_trend_weight(const kg_gp *gp, size_t column, double d_log_weight,
                                 double *gradient)
{
    const kg_basis_function *function = &gp->trend.functions[column % gp->trend.width];
    gradient[gp->layout.trend + function->term] += d_log_weight;
    if (kg_gp_is_discrepancy(gp, column))
        gradient[gp->layout.discrepancy] += d_log_weight;
    for (size_t i = 0; i < function->variable_count; i++)
        gradient[gp->layout.scales + function->variables[i]] +=
            kg_gp_relevance_power(gp, function) * d_log_weight;
}

/* Through the factor rather than W, whose entries are huge and cancel when the fit is tight. */
static void through_trend(const kg_gp *gp, double *gradient)
{
    kg_solve_columns(gp->factor, gp->scaled_basis);
    for (size_t f = 0; f < gp->basis.columns; f++) {
        const double *solved = kg_column_of(gp->scaled_basis, f);
        const double used = kg_square(gp->beta[f]) / gp->trend_weights[f] / gp->signal;
        through_trend_weight(gp, f, (used - kg_dot(gp->count, solved, solved)) / 2, gradient);
    }
}

/* The jitter is a share of the diagonal, so it grows with the trend. */
KG_VECTORIZED static void through_trend_jitter(const kg_gradient_pass *pass, double *gradient)
{
    const kg_gp *gp = pass->gp;
    for (size_t f = 0; f < gp->basis.columns; f++) {
        const double *basis = kg_column_of(gp->basis, f);
        double sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t r = 0; r < gp->capacity; r++)
            sum += pass->diagonal[r] * basis[r] * basis[r];
        through_trend_weight(gp, f, gp->jitter * gp->trend_weights[f] * sum, gradient);
    }
}

/* Only the lower triangle is visited, so entries off the diagonal count twice. */
KG_VECTORIZED static void weigh_column(const kg_gradient_pass *pass, size_t row)
{
    const kg_gp *gp = pass->gp;
    const double *inverse = kg_column_of(gp->factor, row), *alpha = gp->alpha;
    const double own = alpha[row] / gp->signal;
    double *weights = pass->weights;
#pragma omp simd
    for (size_t r = row; r < gp->count; r++)
        weights[r] = own * alpha[r] - inverse[r];
    pass->diagonal[row] = weights[row] / 2;
    weights[row] = pass->diagonal[row] * (1 + gp->jitter);
}

static void add_to_row(kg_matrix matrix, size_t row, const double *values)
{
    for (size_t c = 0; matrix.at && c < matrix.columns; c++)
        kg_column_of(matrix, c)[row] += values[c];
}

static void clear(kg_matrix matrix)
{
    if (matrix.at)
        kg_fill(matrix.stride * matrix.columns, 0, matrix.at);
}

static void through_kernel(kg_gradient_pass *pass, double *gradient)
{
    kg_gp *gp = pass->gp;
    clear(pass->d_sites.positions);
    clear(pass->d_sites.tangents);
    kg_fill(gp->task_count * gp->task_count, 0, pass->d_coupling);
    for (size_t row = 0; row < gp->count; row++) {
        kg_column_select(&gp->column, row);
        kg_column_evaluate(&gp->column, row);
        weigh_column(pass, row);
        double *d_coupling = pass->d_coupling + gp->tasks[row] * gp->task_count;
        for (size_t r = row; gp->task_count > 1 && r < gp->count; r++)
            d_coupling[gp->tasks[r]] += pass->weights[r] * gp->column.value[r];
        kg_gp_couple(gp, gp->tasks[row], row, pass->weights);
        if (gp->form.additive)
            gradient[gp->layout.interaction] +=
                kg_dot(gp->count - row, pass->weights + row, gp->column.d_interaction + row);
        kg_column_backward(&gp->column, pass->weights, &pass->d_site, &pass->d_sites);
        add_to_row(pass->d_sites.positions, row, pass->d_site.position);
        add_to_row(pass->d_sites.tangents, row, pass->d_site.tangent);
        pass->weights[row] = 0;
    }
}

static void through_embedding(const kg_gradient_pass *pass, double *gradient)
{
    const kg_gp *gp = pass->gp;
    const kg_layout *layout = &gp->layout;
    for (size_t l = 0; l < gp->embedding.link_count; l++) {
        const kg_link *link = &gp->embedding.links[l];
        double d_weight = kg_dot(gp->count, kg_column_of(pass->d_sites.positions, link->axis),
                                 kg_column_of(gp->row_features, link->feature));
        if (gp->row_slopes.at)
            d_weight += kg_dot(gp->count, kg_column_of(pass->d_sites.tangents, link->axis),
                               kg_column_of(gp->row_slopes, link->feature));
        gradient[layout->common_scale] += d_weight * gp->link_weights[l];
        gradient[layout->scales + link->variable] += d_weight * gp->link_weights[l];
        if (link->kind != KG_LINK_OWN)
            gradient[layout->links + link->coefficient] =
                d_weight *
                exp(gp->theta[layout->common_scale] + gp->theta[layout->scales + link->variable]);
    }
}

static void through_coupling(const kg_gradient_pass *pass, double *gradient)
{
    const kg_gp *gp = pass->gp;
    const size_t tasks = gp->task_count;
    const double *rows = gp->theta + gp->layout.coupling;
    for (size_t a = 0; a < tasks; a++)
        for (size_t b = 0; b < tasks; b++) {
            const double both = pass->d_coupling[a * tasks + b] + pass->d_coupling[b * tasks + a];
            for (size_t c = 0; c <= kg_fewer(a, b); c++)
                gradient[gp->layout.coupling + a * (a + 1) / 2 + c] +=
                    both * rows[b * (b + 1) / 2 + c];
        }
}

static void through_noise(const kg_gradient_pass *pass, double *gradient)
{
    const kg_gp *gp = pass->gp;
    double d_signal = -gp->likelihood.data_fit - (double)gp->count / 2;
    for (size_t r = 0; r < gp->count; r++) {
        const size_t index = kg_gp_noise_index(gp, r);
        if (index != SIZE_MAX)
            gradient[index] += pass->diagonal[r] * kg_gp_fitted_noise(gp, r);
        d_signal -= pass->diagonal[r] * gp->known_noise[r];
    }

    gradient[gp->layout.signal] = gp->profiled ? 0 : d_signal;
}

static void through_warp(const kg_gradient_pass *pass, size_t member, double *d_shape)
{
    const kg_gp *gp = pass->gp;
    double pull_sum = 0, values = 0, d_centre[KG_WARP_SHAPES] = {0};
    for (size_t r = 0; r < gp->count; r++) {
        const kg_row *row = &gp->data->rows[r];
        const kg_warped *warped = &gp->warped[r];
        if (row->member != member)
            continue;
        const double pull = -gp->alpha[r] / gp->signal;
        const double is_value = row->direction == KG_VALUE;
        /* The slope enters the Jacobian, a known noise and a derivative. */
        const double d_log_slope =
            1 + 2 * pass->diagonal[r] * gp->known_noise[r] + pull * warped->slope * row->derivative;
        pull_sum += is_value * pull;
        values += is_value;
        for (size_t s = 0; s < KG_WARP_SHAPES; s++) {
            d_shape[s] +=
                is_value * pull * warped->d_value[s] + d_log_slope * warped->d_log_slope[s];
            d_centre[s] += is_value * warped->d_value[s];
        }
    }
    for (size_t s = 0; values > 0 && s < KG_WARP_SHAPES; s++)
        d_shape[s] -= pull_sum * d_centre[s] / values;
}

void kg_likelihood_gradient(kg_gradient_pass *pass, double *gradient)
{
    kg_gp *gp = pass->gp;
    kg_fill(gp->layout.count, 0, gradient);
    through_trend(gp, gradient);
    kg_cholesky_inverse(gp->factor);
    through_kernel(pass, gradient);
    through_trend_jitter(pass, gradient);
    through_embedding(pass, gradient);
    through_coupling(pass, gradient);
    through_noise(pass, gradient);
    for (size_t member = 0; kg_warp_is_shaped(gp->form.warp) && member < gp->data->member_count;
         member++)
        through_warp(pass, member, gradient + gp->layout.warps + KG_WARP_SHAPES * member);
}
