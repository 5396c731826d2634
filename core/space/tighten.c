#include "core/space/tighten.h"

#include "core/space/sums.h"
#include "core/space/variable.h"

#include <math.h>

/* One constraint's new bounds can tighten another's. */
enum { ROUNDS = 3 };
/* Of a constraint's terms: more than the tolerance for told points, which must stay admitted. */
static const double MARGIN = 1e-8;
/* A range that would shrink to less than this many margins is as good as a single value. */
static const double LEAST_MARGINS = 10;

static kg_interval range_of_term(const kg_variable *variable, double weight)
{
    kg_interval amounts = {variable->min, variable->max};
    if (kg_variable_has_levels(variable)) {
        amounts = (kg_interval){INFINITY, -INFINITY};
        for (size_t level = 0; level < variable->level_count; level++) {
            const double amount = kg_variable_amount(variable, (double)level);
            amounts = (kg_interval){fmin(amounts.low, amount), fmax(amounts.high, amount)};
        }
    }
    if (variable->when.count)
        amounts = (kg_interval){fmin(amounts.low, 0), fmax(amounts.high, 0)};
    const double a = weight * amounts.low, b = weight * amounts.high;
    return (kg_interval){fmin(a, b), fmax(a, b)};
}

/* Steps are counted from min, which therefore stays. One more of them leaves at least two. */
static void tighten_variable(kg_variable *variable, double low, double high, double margin)
{
    const double stride = kg_variable_stride(variable);
    const double min = stride > 0 ? variable->min : fmax(variable->min, low - margin);
    const double max = fmin(variable->max, high + margin + stride);
    if (max - min > LEAST_MARGINS * margin) {
        variable->min = min;
        variable->max = max;
    }
}

static void tighten_by(const kg_linear *linear, size_t count, kg_variable *variables)
{
    kg_interval sum = {0, 0};
    double size = 0;
    for (size_t v = 0; v < count; v++) {
        const kg_interval term = range_of_term(&variables[v], linear->weights[v]);
        sum = (kg_interval){sum.low + term.low, sum.high + term.high};
        size += fmax(-term.low, term.high);
    }
    for (size_t v = 0; isfinite(size) && v < count; v++) {
        const double weight = linear->weights[v];
        if (weight == 0 || kg_variable_has_levels(&variables[v]))
            continue;
        const kg_interval term = range_of_term(&variables[v], weight);
        const double a = (linear->lower - (sum.high - term.high)) / weight;
        const double b = (linear->upper - (sum.low - term.low)) / weight;
        tighten_variable(&variables[v], fmin(a, b), fmax(a, b), MARGIN * size / fabs(weight));
    }
}

kg_space kg_space_tightened(kg_arena *arena, const kg_space *space)
{
    kg_space tightened = *space;
    kg_variable *variables = KG_NEW(arena, kg_variable, space->count);
    for (size_t v = 0; v < space->count; v++)
        variables[v] = space->variables[v];
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t l = 0; l < space->linear_count; l++)
            tighten_by(&space->linears[l], space->count, variables);
    tightened.variables = variables;
    return tightened;
}
