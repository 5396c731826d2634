#include "core/space/space.h"

#include "core/space/variable.h"

#include <float.h>
#include <math.h>

/* Lets a told point pass that was written down with a few digits less than it was asked with. */
static const double TOLD_TOLERANCE = 1e-9;

size_t kg_space_fidelity(const kg_space *space)
{
    size_t v = 0;
    while (v < space->count && !space->variables[v].costs)
        v++;
    return v;
}

bool kg_match_holds(const kg_match *match, double natural)
{
    for (size_t i = 0; i < match->count; i++)
        if (match->values[i] == natural)
            return true;
    return false;
}

bool kg_condition_holds(const kg_condition *condition, const double *natural)
{
    for (size_t m = 0; m < condition->count; m++)
        if (!kg_match_holds(&condition->matches[m], natural[condition->matches[m].variable]))
            return false;
    return true;
}

bool kg_space_is_active(const kg_space *space, size_t variable, const double *natural)
{
    return kg_condition_holds(&space->variables[variable].when, natural);
}

void kg_space_to_unit(const kg_space *space, const double *natural, double *unit)
{
    for (size_t v = 0; v < space->count; v++)
        unit[v] = kg_variable_to_unit(&space->variables[v], natural[v]);
}

void kg_space_from_unit(const kg_space *space, const double *unit, double *natural)
{
    for (size_t v = 0; v < space->count; v++)
        natural[v] = kg_variable_from_unit(&space->variables[v], unit[v]);
    /* A variable may come before the one that it depends on. */
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t v = 0; v < space->count; v++) {
            if (isnan(natural[v]) || kg_space_is_active(space, v, natural))
                continue;
            natural[v] = NAN;
            changed = true;
        }
    }
}

bool kg_variable_admits(const kg_variable *variable, double natural)
{
    if (kg_variable_has_levels(variable))
        return natural >= 0 && natural < (double)variable->level_count && natural == floor(natural);
    return natural >= variable->min && natural <= variable->max;
}

/* Sums in long double, whose range no product of doubles exceeds. */
static bool linear_holds(const kg_space *space, const kg_linear *linear, const double *natural,
                         double tolerance)
{
    long double sum = 0, size = 0, slack = 0;
    bool all_whole = true;
    for (size_t v = 0; v < space->count; v++) {
        const kg_variable *variable = &space->variables[v];
        const long double weight = linear->weights[v];
        if (weight == 0)
            continue;
        const long double term = weight * kg_variable_amount(variable, natural[v]);
        sum += term;
        size += fabsl(term);
        all_whole &= variable->type == KG_INT;
        if (variable->type == KG_FLOAT) /* the unit form measures from min, and rounds on the way */
            slack += 4 * DBL_EPSILON * fabsl(weight * variable->min);
    }
    /* Ints are exact, and a relative tolerance would let large ones be off by one. */
    slack += size * (all_whole ? 8 * DBL_EPSILON : tolerance);
    return sum >= linear->lower - slack && sum <= linear->upper + slack;
}

bool kg_space_admits(const kg_space *space, const double *natural)
{
    for (size_t v = 0; v < space->count; v++)
        if (kg_space_is_active(space, v, natural) &&
            !kg_variable_admits(&space->variables[v], natural[v]))
            return false;
    return kg_space_rules_hold(space, natural, TOLD_TOLERANCE);
}

bool kg_space_rules_hold(const kg_space *space, const double *natural, double tolerance)
{
    for (size_t c = 0; c < space->linear_count; c++)
        if (!linear_holds(space, &space->linears[c], natural, tolerance))
            return false;
    for (size_t e = 0; e < space->exclusion_count; e++)
        if (kg_condition_holds(&space->exclusions[e], natural))
            return false;
    return true;
}
