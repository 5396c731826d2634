#include "core/model/break_even.h"

#include <math.h>

double kg_break_even(const kg_costs *costs)
{
    const double saving = costs->simulation - costs->inference;
    return saving > 0 ? kg_surrogate_cost(costs, 0) / saving : INFINITY;
}

double kg_direct_cost(const kg_costs *costs, double queries)
{
    return queries * costs->simulation;
}

double kg_surrogate_cost(const kg_costs *costs, double queries)
{
    return costs->runs * costs->simulation + costs->training + queries * costs->inference;
}
