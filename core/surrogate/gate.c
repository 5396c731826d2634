#include "core/surrogate/gate.h"

#include "core/math/minimize.h"
#include "core/math/vector.h"

enum { EVALUATIONS = 150 };

/* The optimizer's variables are the coefficients over their prior deviations. */
typedef struct {
    kg_matrix basis; /* times those deviations, a column for each result */
    const size_t *labels;
    size_t experts;
    double *weights;
} regression;

static void give_scratch(kg_arena *arena, kg_gate *gate)
{
    gate->at = kg_doubles(arena, gate->features.count + 1);
    gate->d_at = kg_doubles(arena, gate->features.count + 1);
    gate->basis = kg_doubles(arena, gate->trend.width);
}

kg_gate *kg_gate_create(kg_arena *arena, const kg_dataset *data, size_t experts)
{
    kg_gate *gate = KG_NEW(arena, kg_gate, 1);
    gate->features = kg_features_create(arena, data, &(kg_form){0});
    gate->trend = kg_trend_create(arena, &gate->features, KG_TREND_QUADRATIC);
    const size_t width = gate->trend.width;
    gate->coefficients = (kg_matrix){width, experts, width, kg_zeros(arena, width * experts)};
    give_scratch(arena, gate);
    return gate;
}

kg_gate *kg_gate_view(kg_arena *arena, const kg_gate *gate)
{
    kg_gate *view = KG_NEW(arena, kg_gate, 1);
    *view = *gate;
    give_scratch(arena, view);
    return view;
}

/* Returns the log of the sum of the exponentials. */
static double softmax(size_t count, double *values)
{
    double top = values[0], sum = 0;
    for (size_t k = 1; k < count; k++)
        top = fmax(top, values[k]);
    for (size_t k = 0; k < count; k++) {
        values[k] = exp(fmax(values[k] - top, -700));
        sum += values[k];
    }
    for (size_t k = 0; k < count; k++)
        values[k] /= sum;
    return top + log(sum);
}

static double negative_log_posterior(void *context, const double *x, double *gradient)
{
    const regression *self = context;
    const size_t width = self->basis.rows, count = width * self->experts;
    double value = kg_dot(count, x, x) / 2;
    kg_copy(count, x, gradient);
    for (size_t i = 0; i < self->basis.columns; i++) {
        const double *basis = kg_column_of(self->basis, i);
        for (size_t k = 0; k < self->experts; k++)
            self->weights[k] = kg_dot(width, basis, x + k * width);
        value -= self->weights[self->labels[i]];
        value += softmax(self->experts, self->weights);
        self->weights[self->labels[i]] -= 1;
        for (size_t k = 0; k < self->experts; k++)
            for (size_t f = 0; f < width; f++)
                gradient[k * width + f] += self->weights[k] * basis[f];
    }
    return value;
}

static void describe(kg_gate *gate, const double *point)
{
    kg_features_of(&gate->features, point, gate->at);
    kg_trend_basis(&gate->trend, gate->at, gate->basis);
}

void kg_gate_fit(kg_arena *arena, kg_gate *gate, const kg_dataset *data, kg_values values,
                 const size_t *labels, kg_gate_freedom freedom)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t width = gate->trend.width, experts = gate->coefficients.columns;
    double *spreads = kg_doubles(arena, width);
    for (size_t f = 0; f < width; f++)
        spreads[f] =
            gate->trend.functions[f].term > KG_TERM_LINEAR ? freedom.quadratic : freedom.linear;
    size_t *wanted = KG_NEW(arena, size_t, values.count);
    regression self = {{width, values.count, width, kg_doubles(arena, width * values.count)},
                       wanted,
                       experts,
                       kg_doubles(arena, experts)};
    for (size_t i = 0; i < values.count; i++) {
        wanted[i] = labels[values.rows[i]];
        describe(gate, data->rows[values.rows[i]].point);
        for (size_t f = 0; f < width; f++)
            kg_column_of(self.basis, i)[f] = spreads[f] * gate->basis[f];
    }

    const size_t count = width * experts;
    double *x = kg_zeros(arena, count);
    double *lower = kg_doubles(arena, count), *upper = kg_doubles(arena, count);
    kg_fill(count, -1e6, lower);
    kg_fill(count, 1e6, upper);
    const kg_minimization problem = {
        .dimension = count,
        .lower = lower,
        .upper = upper,
        .context = &self,
        .objective = negative_log_posterior,
        .evaluations = EVALUATIONS,
        .tolerance = 1e-4,
        .first_step = 1 / freedom.linear,
    };
    (void)kg_minimize(arena, &problem, x);
    for (size_t i = 0; i < count; i++)
        gate->coefficients.at[i] = x[i] * spreads[i % width];
    kg_arena_release(arena, mark);
}

void kg_gate_weights(kg_gate *gate, const double *point, double *weights)
{
    describe(gate, point);
    kg_transposed_product(gate->coefficients, gate->basis, weights);
    (void)softmax(gate->coefficients.columns, weights);
}

void kg_gate_backward(kg_gate *gate, const double *point, const double *pulls, double *gradient)
{
    const kg_features *features = &gate->features;
    kg_fill(gate->trend.width, 0, gate->basis);
    kg_add_product(gate->coefficients, pulls, gate->basis);
    kg_fill(features->count + 1, 0, gate->d_at);
    kg_trend_backward(&gate->trend, gate->at, gate->basis, gate->d_at);
    for (size_t v = 0; v < features->space->count; v++) {
        const kg_feature_span *span = &features->spans[v];
        if (span->count && span->first < features->ordered_count)
            gradient[v] += gate->d_at[span->first] * kg_feature_slope(features, v, point[v]);
    }
}
