#include "core/gp/trend.h"

#include "core/math/linear.h"

#include <math.h>

/* With more, the products outnumber the results that a study can afford. */
enum { MOST_CROSSED_FEATURES = 12 };

static size_t variable_of(const kg_features *features, size_t feature)
{
    size_t v = 0;
    while (feature - features->spans[v].first >= features->spans[v].count)
        v++;
    return v;
}

static void add_monomial(kg_trend *trend, size_t a, size_t b, double coefficient)
{
    trend->monomials[trend->monomial_count++] = (kg_monomial){trend->width - 1, a, b, coefficient};
}

/* Starts a function with the product of two features, either of which may be the 1 after them. */
static void add_function(kg_trend *trend, const kg_features *features, kg_term term, size_t a,
                         size_t b, double coefficient)
{
    kg_basis_function *function = &trend->functions[trend->width++];
    function->term = term;
    if (a < features->count)
        function->variables[function->variable_count++] = variable_of(features, a);
    if (b < features->count)
        function->variables[function->variable_count++] = variable_of(features, b);
    add_monomial(trend, a, b, coefficient);
}

/* The coefficients give each term a mean near 0 and a variance near 1 over the cube. */
static void add_quadratics(kg_trend *trend, const kg_features *features)
{
    const size_t ordered = features->ordered_count, one = features->count;
    const double count = (double)ordered, square = sqrt(180 / count);
    add_function(trend, features, KG_TERM_BOWL, one, one, -square * count / 12);
    for (size_t a = 0; a < ordered; a++)
        add_monomial(trend, a, a, square);
    for (size_t a = 0; ordered > 1 && a < ordered; a++) {
        add_function(trend, features, KG_TERM_SQUARES, a, a, square);
        add_monomial(trend, one, one, -square / 12);
    }
    for (size_t a = 0; ordered <= MOST_CROSSED_FEATURES && a < ordered; a++)
        for (size_t b = 0; b < a; b++)
            add_function(trend, features, KG_TERM_CROSS, a, b, sqrt(288 / (count * (count - 1))));
}

/* The line has a constant of its own, which can grow with it. */
static void add_linears(kg_trend *trend, const kg_features *features)
{
    const size_t one = features->count;
    add_function(trend, features, KG_TERM_LINEAR, one, one, 1);
    for (size_t a = 0; a < one; a++)
        add_function(trend, features, KG_TERM_LINEAR, a, one,
                     sqrt((a < features->ordered_count ? 12 : 1) / (double)features->space->count));
}

kg_trend kg_trend_create(kg_arena *arena, const kg_features *features, kg_trend_kind kind)
{
    const size_t one = features->count, ordered = features->ordered_count;
    const size_t products = ordered <= MOST_CROSSED_FEATURES ? ordered * ordered : 0;
    const size_t most = 3 + one + 3 * ordered + products;
    kg_trend trend = {
        .functions = KG_NEW(arena, kg_basis_function, most),
        .monomials = KG_NEW(arena, kg_monomial, most),
    };
    if (kind >= KG_TREND_CONSTANT)
        add_function(&trend, features, KG_TERM_CONSTANT, one, one, 1);
    if (kind >= KG_TREND_LINEAR)
        add_linears(&trend, features);
    if (kind >= KG_TREND_QUADRATIC && ordered)
        add_quadratics(&trend, features);
    return trend;
}

bool kg_trend_has(const kg_trend *trend, kg_term term)
{
    for (size_t f = 0; f < trend->width; f++)
        if (trend->functions[f].term == term)
            return true;
    return false;
}

void kg_trend_basis(const kg_trend *trend, const double *features, double *basis)
{
    kg_fill(trend->width, 0, basis);
    for (size_t i = 0; i < trend->monomial_count; i++) {
        const kg_monomial *m = &trend->monomials[i];
        basis[m->function] += m->coefficient * features[m->a] * features[m->b];
    }
}

void kg_trend_tangent(const kg_trend *trend, const double *features, const double *tangent,
                      double *basis)
{
    kg_fill(trend->width, 0, basis);
    for (size_t i = 0; i < trend->monomial_count; i++) {
        const kg_monomial *m = &trend->monomials[i];
        basis[m->function] +=
            m->coefficient * (tangent[m->a] * features[m->b] + features[m->a] * tangent[m->b]);
    }
}

void kg_trend_backward(const kg_trend *trend, const double *features, const double *weights,
                       double *d_features)
{
    for (size_t i = 0; i < trend->monomial_count; i++) {
        const kg_monomial *m = &trend->monomials[i];
        const double weight = m->coefficient * weights[m->function];
        d_features[m->a] += weight * features[m->b];
        d_features[m->b] += weight * features[m->a];
    }
}
