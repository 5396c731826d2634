#include "core/gp/gp.h"

#include "core/math/normal.h"
#include "core/math/vector.h"

/* Shares of the diagonal. The least is near the rounding error of the factorization. */
static const double LEAST_JITTER = 1e-13, MOST_JITTER = 1e-3;

kg_layout kg_layout_of(kg_arena *arena, const kg_dataset *data, const kg_features *features)
{
    const size_t tasks = data->member_count * features->fidelity_levels;
    kg_layout layout = {.signal = 0, .trend = 1};
    layout.noise = layout.trend + KG_TERM_COUNT;
    layout.common_scale = layout.noise + tasks + 1;
    layout.scales = layout.common_scale + 1;
    layout.warps = layout.scales + data->space->count;
    layout.coupling = layout.warps + KG_WARP_SHAPES * data->member_count;
    layout.links = layout.coupling + tasks * (tasks + 1) / 2;
    layout.interaction =
        layout.links + kg_embedding_create(arena, features, &(kg_form){0}).coefficient_count;
    layout.discrepancy = layout.interaction + 1;
    layout.count = layout.discrepancy + 1;
    return layout;
}

static kg_matrix by_row(kg_arena *arena, const kg_gp *gp, size_t columns)
{
    return (kg_matrix){gp->count, columns, gp->capacity, kg_zeros(arena, gp->capacity * columns)};
}

static void set_row(kg_matrix matrix, size_t row, size_t first, size_t count, const double *values)
{
    for (size_t c = 0; c < count; c++)
        kg_column_of(matrix, first + c)[row] = values[c];
}

size_t kg_gp_target_task(const kg_gp *gp, size_t task)
{
    const kg_features *features = &gp->features;
    if (features->fidelity_levels == 1)
        return task;
    return task - task % features->fidelity_levels +
           features->space->variables[features->fidelity].target;
}

bool kg_gp_is_discrepancy(const kg_gp *gp, size_t column)
{
    const size_t task = column / gp->trend.width;
    return kg_gp_target_task(gp, task) != task &&
           gp->trend.functions[column % gp->trend.width].term != KG_TERM_CONSTANT;
}

static void describe_rows(kg_arena *arena, kg_gp *gp)
{
    const size_t count = gp->features.count, width = gp->trend.width;
    double *features = kg_doubles(arena, count + 1), *tangent = kg_zeros(arena, count + 1);
    double *basis = kg_doubles(arena, width);
    for (size_t r = 0; r < gp->count; r++) {
        const kg_row *row = &gp->data->rows[r];
        gp->tasks[r] = kg_task_of(&gp->features, row->member, row->point);
        kg_features_of(&gp->features, row->point, features);
        set_row(gp->row_features, r, 0, count, features);
        if (row->direction == KG_VALUE) {
            kg_trend_basis(&gp->trend, features, basis);
        } else {
            const size_t feature = gp->features.spans[row->direction].first;
            tangent[feature] =
                kg_feature_slope(&gp->features, row->direction, row->point[row->direction]);
            kg_column_of(gp->row_slopes, feature)[r] = tangent[feature];
            kg_trend_tangent(&gp->trend, features, tangent, basis);
            tangent[feature] = 0;
            gp->sites.is_value[r] = 0;
        }
        set_row(gp->basis, r, gp->tasks[r] * width, width, basis);
        set_row(gp->basis, r, kg_gp_target_task(gp, gp->tasks[r]) * width, width, basis);
    }
}

static bool can_profile(const kg_dataset *data)
{
    const kg_model_settings *settings = data->settings;
    for (size_t r = 0; r < data->row_count; r++)
        if (data->rows[r].variance > 0)
            return false;
    const bool varies =
        kg_dataset_varies(data) || (settings->mean == KG_MEAN_ZERO && data->rows[0].result != 0);
    const bool fixed_noise = settings->noise_variance.given && settings->noise_variance.value > 0;
    return varies && !settings->signal_variance.given && !fixed_noise;
}

static bool has_derivatives(const kg_dataset *data)
{
    for (size_t r = 0; r < data->row_count; r++)
        if (data->rows[r].direction != KG_VALUE)
            return true;
    return false;
}

kg_gp *kg_gp_create(kg_arena *arena, const kg_dataset *data, const kg_form *form, size_t spare)
{
    kg_gp *gp = KG_NEW(arena, kg_gp, 1);
    gp->data = data;
    gp->form = *form;
    gp->features = kg_features_create(arena, data, form);
    gp->embedding = kg_embedding_create(arena, &gp->features, form);
    gp->trend = kg_trend_create(arena, &gp->features, form->trend);
    gp->task_count = data->member_count * gp->features.fidelity_levels;
    gp->layout = kg_layout_of(arena, data, &gp->features);
    gp->profiled = can_profile(data);
    gp->count = data->row_count;
    gp->capacity = kg_padded(data->row_count + spare);
    if (gp->capacity % 128 == 0)
        gp->capacity += KG_LANES; /* such a stride would map a whole row to one cache set */

    const size_t capacity = gp->capacity, functions = gp->trend.width * gp->task_count;
    gp->tasks = KG_NEW(arena, size_t, capacity);
    gp->row_features = by_row(arena, gp, gp->features.count);
    gp->basis = by_row(arena, gp, functions);
    gp->scaled_basis = by_row(arena, gp, functions);
    gp->sites.positions = by_row(arena, gp, gp->embedding.axis_count);
    if (has_derivatives(data)) {
        gp->row_slopes = by_row(arena, gp, gp->features.count);
        gp->sites.tangents = by_row(arena, gp, gp->embedding.axis_count);
        gp->sites.is_value = kg_doubles(arena, capacity);
        kg_fill(capacity, 1, gp->sites.is_value);
    }
    describe_rows(arena, gp);

    gp->theta = kg_doubles(arena, gp->layout.count);
    gp->warps = KG_NEW(arena, kg_warp, data->member_count);
    gp->link_weights = kg_doubles(arena, gp->embedding.link_count);
    gp->trend_weights = kg_doubles(arena, functions);
    gp->coupling = kg_doubles(arena, gp->task_count * gp->task_count);
    gp->noises = kg_doubles(arena, gp->task_count + 1);
    gp->warped = KG_NEW(arena, kg_warped, data->row_count);
    gp->known_noise = kg_zeros(arena, capacity);
    gp->factor =
        (kg_matrix){gp->count, gp->count, capacity, kg_doubles(arena, capacity * capacity)};
    gp->whitened = kg_zeros(arena, capacity);
    gp->alpha = kg_zeros(arena, capacity);
    gp->beta = kg_doubles(arena, functions);
    gp->column = kg_column_create(arena, kg_kernel_of(form->kernel),
                                  form->additive ? &gp->interaction : NULL, &gp->sites);
    return gp;
}

size_t kg_gp_doubles(const kg_space *space, size_t members, size_t rows)
{
    const size_t tasks = kg_space_fidelity(space) < space->count ? KG_MOST_TASKS : members;
    const size_t capacity = rows + 2 * (size_t)KG_LANES;
    size_t features = 0;
    for (const kg_variable *variable = space->variables; variable < space->variables + space->count;
         variable++)
        features += variable->type == KG_CATEGORICAL
                        ? 2 + kg_fewer(variable->level_count + variable->retired_count, rows + 64)
                        : 1;
    /* Eight arrays by feature or axis, two by basis function, and the posterior's block. */
    const size_t functions = tasks * (2 * features + 80);
    return (capacity + 128) * (capacity + 8 * features + 2 * functions + 128);
}

KG_VECTORIZED static void embed_rows(const kg_gp *gp, kg_matrix features, kg_matrix embedded)
{
    kg_fill(embedded.stride * embedded.columns, 0, embedded.at);
    for (size_t l = 0; l < gp->embedding.link_count; l++) {
        const double *from = kg_column_of(features, gp->embedding.links[l].feature);
        double *to = kg_column_of(embedded, gp->embedding.links[l].axis);
        const double weight = gp->link_weights[l];
#pragma omp simd
        for (size_t r = 0; r < embedded.stride; r++)
            to[r] += weight * from[r];
    }
}

static void place_sites(kg_gp *gp)
{
    const double *theta = gp->theta;
    size_t variable = SIZE_MAX;
    double scale = 0;
    for (size_t l = 0; l < gp->embedding.link_count; l++) {
        const kg_link *link = &gp->embedding.links[l];
        if (link->variable != variable) {
            variable = link->variable;
            scale = exp(theta[gp->layout.common_scale] + theta[gp->layout.scales + variable]);
        }
        const bool own = link->kind == KG_LINK_OWN;
        gp->link_weights[l] = own ? scale : scale * theta[gp->layout.links + link->coefficient];
    }
    embed_rows(gp, gp->row_features, gp->sites.positions);
    if (gp->row_slopes.at)
        embed_rows(gp, gp->row_slopes, gp->sites.tangents);
}

double kg_gp_relevance_power(const kg_gp *gp, const kg_basis_function *function)
{
    const kg_model_settings *settings = gp->data->settings;
    if (settings->length_scale_count || settings->ard == KG_NO || settings->mean != KG_MEAN_AUTO)
        return 0;
    return function->variable_count == 1 ? 1.5 : 1;
}

static void weigh_terms(kg_gp *gp)
{
    for (size_t f = 0; f < gp->basis.columns; f++) {
        const kg_basis_function *function = &gp->trend.functions[f % gp->trend.width];
        double log_weight = gp->theta[gp->layout.trend + function->term];
        for (size_t i = 0; i < function->variable_count; i++)
            log_weight += kg_gp_relevance_power(gp, function) *
                          gp->theta[gp->layout.scales + function->variables[i]];
        if (kg_gp_is_discrepancy(gp, f))
            log_weight += gp->theta[gp->layout.discrepancy];
        gp->trend_weights[f] = exp(log_weight);
    }

    for (size_t task = 0; task <= gp->task_count; task++)
        gp->noises[task] = exp(gp->theta[gp->layout.noise + task]);

    const double *rows = gp->theta + gp->layout.coupling;
    const size_t tasks = gp->task_count;
    for (size_t a = 0; a < tasks; a++)
        for (size_t b = 0; b <= a; b++)
            gp->coupling[a * tasks + b] = gp->coupling[b * tasks + a] =
                kg_dot(b + 1, rows + a * (a + 1) / 2, rows + b * (b + 1) / 2);
}

static void warp_member(kg_gp *gp, size_t member)
{
    const kg_dataset *data = gp->data;
    const kg_member *range = &data->members[member];
    kg_warp *warp = &gp->warps[member];
    *warp = (kg_warp){gp->form.warp, range->low, range->high, .pivot = range->pivot};
    kg_warp_shape(warp, gp->theta + gp->layout.warps + KG_WARP_SHAPES * member);

    double sum = 0, count = 0;
    for (size_t r = 0; r < data->row_count; r++) {
        if (data->rows[r].member != member)
            continue;
        gp->warped[r] = kg_warp_apply(warp, data->rows[r].result);
        if (data->rows[r].direction == KG_VALUE) {
            sum += gp->warped[r].value;
            count++;
        }
    }
    if (gp->form.trend == KG_TREND_NONE)
        warp->centre = kg_warp_apply(warp, warp->kind == KG_WARP_LOG ? 1 : 0).value;
    else
        warp->centre = count > 0 ? sum / count : 0;
}

/* Leaves the warped numbers in whitened, and returns the log of the warps' Jacobian. */
static double warp_rows(kg_gp *gp)
{
    const kg_dataset *data = gp->data;
    const kg_optional *fixed_noise = &data->settings->noise_variance;
    for (size_t member = 0; member < data->member_count; member++)
        warp_member(gp, member);

    double log_jacobian = 0, slope = 1, log_slope = 0;
    for (size_t r = 0; r < data->row_count; r++) {
        const kg_row *row = &data->rows[r];
        if (gp->warped[r].slope != slope) {
            slope = gp->warped[r].slope;
            log_slope = log(slope);
        }
        log_jacobian += log_slope;
        double variance = isnan(row->variance) ? 0 : row->variance;
        if (row->direction == KG_VALUE) {
            gp->whitened[r] = gp->warped[r].value - gp->warps[row->member].centre;
            variance += fixed_noise->given ? fixed_noise->value : 0;
        } else {
            gp->whitened[r] = slope * row->derivative;
        }
        gp->known_noise[r] = variance * slope * slope / gp->signal;
    }
    return log_jacobian;
}

size_t kg_gp_noise_index(const kg_gp *gp, size_t row)
{
    const kg_row *told = &gp->data->rows[row];
    if (gp->data->settings->noise_variance.given || !isnan(told->variance))
        return SIZE_MAX;
    return gp->layout.noise + (told->direction == KG_VALUE ? gp->tasks[row] : gp->task_count);
}

double kg_gp_fitted_noise(const kg_gp *gp, size_t row)
{
    const size_t index = kg_gp_noise_index(gp, row);
    return index == SIZE_MAX ? 0 : gp->noises[index - gp->layout.noise];
}

double kg_gp_task_noise(const kg_gp *gp, size_t task, double value)
{
    const kg_warp *warp = &gp->warps[task / gp->features.fidelity_levels];
    const double result = kg_clamp(kg_warp_invert(warp, value), warp->low, warp->high);
    const double slope = kg_warp_apply(warp, result).slope;
    double sum = 0, count = 0;
    for (size_t r = 0; r < gp->data->row_count; r++) {
        if (gp->tasks[r] != task || gp->data->rows[r].direction != KG_VALUE)
            continue;
        if (kg_gp_noise_index(gp, r) != SIZE_MAX)
            return gp->noises[task];
        sum += gp->known_noise[r] * kg_square(slope / gp->warped[r].slope);
        count++;
    }
    return count > 0 ? sum / count : 0;
}

void kg_gp_couple(const kg_gp *gp, size_t task, size_t first, double *values)
{
    const double *coupling = gp->coupling + task * gp->task_count;
    for (size_t r = first; gp->task_count > 1 && r < gp->count; r++)
        values[r] *= coupling[gp->tasks[r]];
}

KG_VECTORIZED static void scale_basis(const kg_gp *gp)
{
    for (size_t f = 0; f < gp->basis.columns; f++) {
        const double *from = kg_column_of(gp->basis, f), root = sqrt(gp->trend_weights[f]);
        double *to = kg_column_of(gp->scaled_basis, f);
#pragma omp simd
        for (size_t r = 0; r < gp->capacity; r++)
            to[r] = root * from[r];
    }
}

void kg_gp_gram(kg_gp *gp, kg_matrix gram)
{
    for (size_t r = 0; r < gp->count; r++) {
        kg_column_select(&gp->column, r);
        kg_column_evaluate(&gp->column, r);
        kg_gp_couple(gp, gp->tasks[r], r, gp->column.value);
        kg_copy(gp->count - r, gp->column.value + r, kg_column_of(gram, r) + r);
    }
    scale_basis(gp);
    kg_add_outer(gp->scaled_basis, gram);
}

static bool factorize(kg_gp *gp)
{
    kg_gp_gram(gp, gp->factor);
    for (size_t r = 0; r < gp->count; r++) {
        double *diagonal = kg_column_of(gp->factor, r) + r;
        *diagonal += gp->jitter * *diagonal + kg_gp_fitted_noise(gp, r) + gp->known_noise[r];
    }
    return kg_cholesky(gp->factor);
}

static void resize(kg_gp *gp, size_t count)
{
    gp->count = count;
    gp->factor.rows = gp->factor.columns = gp->basis.rows = gp->sites.positions.rows = count;
}

void kg_gp_solve(kg_gp *gp, size_t count)
{
    resize(gp, count);
    kg_copy(gp->count, gp->whitened, gp->alpha);
    kg_fill(gp->capacity - gp->count, 0, gp->alpha + gp->count);
    kg_solve_upper(gp->factor, gp->alpha);
    kg_transposed_product(gp->basis, gp->alpha, gp->beta);
    for (size_t f = 0; f < gp->basis.columns; f++)
        gp->beta[f] *= gp->trend_weights[f];
}

static double log_determinant(kg_matrix factor)
{
    /* One log for several pivots, which are too near 1 for their product to leave the range. */
    double sum = 0, product = 1;
    for (size_t r = 0; r < factor.rows; r++) {
        product *= kg_column_of(factor, r)[r];
        if (r % 8 == 7 || r + 1 == factor.rows) {
            sum += log(product);
            product = 1;
        }
    }
    return 2 * sum;
}

bool kg_gp_condition(kg_gp *gp, const double *theta)
{
    const size_t count = gp->data->row_count;
    resize(gp, count);
    kg_copy(gp->layout.count, theta, gp->theta);
    gp->signal = gp->profiled ? 1 : exp(theta[gp->layout.signal]);
    gp->interaction = exp(theta[gp->layout.interaction]);
    place_sites(gp);
    weigh_terms(gp);
    const double log_jacobian = warp_rows(gp);

    gp->jitter = LEAST_JITTER;
    while (!factorize(gp)) {
        gp->jitter *= 100;
        if (gp->jitter > MOST_JITTER)
            return false;
    }
    kg_solve_lower(gp->factor, gp->whitened);
    kg_gp_solve(gp, count);

    const double rows = (double)count, misfit = kg_dot(count, gp->whitened, gp->whitened);
    if (gp->profiled) {
        gp->signal = fmax(misfit / rows, 1e-100);
        gp->theta[gp->layout.signal] = log(gp->signal);
    }
    gp->likelihood = (kg_likelihood){
        .data_fit = -misfit / gp->signal / 2,
        .complexity = log_jacobian - (log_determinant(gp->factor) + rows * log(gp->signal)) / 2,
        .constant = -rows * KG_LOG_2PI / 2,
    };
    return isfinite(kg_log_likelihood(gp->likelihood));
}
