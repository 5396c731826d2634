/* The values that one variable is left with. */
#include "core/space/layout.h"

#include "core/space/variable.h"

#include <math.h>

bool kg_axis_is_listed(const kg_axis *axis)
{
    return axis->choices || kg_variable_has_levels(axis->variable);
}

double kg_axis_value(const kg_axis *axis, double index)
{
    return axis->choices ? axis->choices[(size_t)index] : kg_variable_value(axis->variable, index);
}

double kg_axis_position(const kg_axis *axis, double natural)
{
    if (!kg_axis_is_listed(axis))
        return (natural / axis->scale - axis->low) / axis->grain;
    if (!axis->choices)
        return natural;
    size_t nearest = 0;
    for (size_t i = 1; i < (size_t)axis->size; i++)
        if (fabs(axis->choices[i] - natural) < fabs(axis->choices[nearest] - natural))
            nearest = i;
    return (double)nearest;
}

double kg_axis_round(const kg_axis *axis, double natural)
{
    return axis->choices ? kg_axis_value(axis, kg_axis_position(axis, natural))
                         : kg_variable_round(axis->variable, natural);
}

double kg_axis_quantile(const kg_axis *axis, double share)
{
    return axis->choices ? kg_axis_value(axis, fmin(floor(share * axis->size), axis->size - 1))
                         : kg_variable_quantile(axis->variable, share);
}

double kg_axis_amount(const kg_axis *axis, double natural)
{
    return kg_variable_amount(axis->variable, natural) / axis->scale;
}

double kg_axis_from_amount(const kg_axis *axis, double amount)
{
    if (!kg_axis_is_listed(axis))
        return kg_variable_round(axis->variable,
                                 kg_clamp(amount, axis->low, axis->high) * axis->scale);
    double nearest = kg_axis_value(axis, 0), least = INFINITY;
    for (size_t i = 0; i < (size_t)axis->size; i++) {
        const double value = kg_axis_value(axis, (double)i);
        const double distance = fabs(kg_axis_amount(axis, value) - amount);
        if (distance < least) {
            least = distance;
            nearest = value;
        }
    }
    return nearest;
}

/* Euclid's algorithm, for decimals that doubles only approximate. */
double kg_common_grain(double a, double b)
{
    if (a == KG_NO_GRAIN || b == KG_NO_GRAIN)
        return KG_NO_GRAIN;
    const double large = fmax(a, b), small = fmin(a, b);
    if (small == 0 || small == large)
        return large;
    double grain = large;
    for (double rest = small; rest > 1e-7 * large;) {
        const double next = fabs(remainder(grain, rest));
        grain = rest;
        rest = next;
    }
    grain = large / rint(large / grain);
    return fabs(remainder(small, grain)) <= 1e-14 * small ? grain : KG_NO_GRAIN;
}
