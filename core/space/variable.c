/* The values of one variable: its steps, and the map to and from 0..1. */
#include "core/space/variable.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* All that a double holds exactly. */
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
enum { EXACT_POWERS = sizeof powers_of_ten / sizeof powers_of_ten[0] };

bool kg_variable_has_levels(const kg_variable *variable)
{
    return variable->type == KG_ORDINAL || variable->type == KG_CATEGORICAL;
}

double kg_variable_stride(const kg_variable *variable)
{
    return variable->type == KG_INT && variable->step == 0 ? 1 : variable->step;
}

/* The double nearest to a decimal with so many places. */
static double round_to_places(double value, int places)
{
    if (places >= 0 && places < EXACT_POWERS)
        return rint(value * powers_of_ten[places]) / powers_of_ten[places];
    char decimal[32];
    (void)snprintf(decimal, sizeof decimal, "%llde%d", llrintl(value * powl(10, places)), -places);
    return strtod(decimal, NULL);
}

static bool has_whole_steps(const kg_variable *variable)
{
    return variable->min == rint(variable->min) && variable->step == rint(variable->step) &&
           fmax(-variable->min, variable->max) <= 2 / DBL_EPSILON;
}

/* How far binary arithmetic may put the last step from max, when in decimal the two are equal. */
static double step_error(const kg_variable *variable)
{
    return has_whole_steps(variable) ? 0 : 2 * DBL_EPSILON * fmax(-variable->min, variable->max);
}

/* Halves keep the widest ranges from overflowing. */
static double steps_up_to(const kg_variable *variable, double value)
{
    return (value / 2 - variable->min / 2) / kg_variable_stride(variable) * 2;
}

double kg_variable_size(const kg_variable *variable)
{
    if (kg_variable_has_levels(variable))
        return (double)variable->level_count;
    const double stride = kg_variable_stride(variable);
    if (stride == 0)
        return INFINITY;
    const double last = rint(steps_up_to(variable, variable->max));
    return fma(last, stride, variable->min) - variable->max > step_error(variable) ? last
                                                                                   : last + 1;
}

double kg_variable_value(const kg_variable *variable, double index)
{
    if (kg_variable_has_levels(variable))
        return index;
    if (index == 0)
        return variable->min;
    const double stride = kg_variable_stride(variable), value = fma(index, stride, variable->min);
    if (value >= variable->max - step_error(variable))
        return variable->max;
    if (has_whole_steps(variable))
        return value;
    /* The sum is right to DBL_DIG digits. If both its terms end within those, so does it. */
    const int places = DBL_DIG - 1 - (int)floor(log10(fmax(fabs(variable->min), fabs(value))));
    const bool is_decimal = round_to_places(variable->min, places) == variable->min &&
                            round_to_places(stride, places) == stride;
    return is_decimal ? round_to_places(value, places) + 0.0 : value; /* + 0.0 turns -0 into 0 */
}

double kg_variable_index(const kg_variable *variable, double natural)
{
    const double index =
        kg_variable_has_levels(variable) ? natural : steps_up_to(variable, natural);
    return kg_clamp(floor(index) + (index - floor(index) >= 0.5), 0,
                    kg_variable_size(variable) - 1);
}

static double log_span(const kg_variable *variable)
{
    return log(variable->max) - log(variable->min);
}

double kg_variable_to_unit(const kg_variable *variable, double natural)
{
    if (isnan(natural))
        return variable->type == KG_CATEGORICAL ? KG_NO_LEVEL : 0.5;
    if (variable->type == KG_CATEGORICAL)
        return natural;
    if (variable->type == KG_ORDINAL)
        return natural / fmax((double)variable->level_count - 1, 1);
    if (variable->log)
        return (log(fmax(natural, DBL_TRUE_MIN)) - log(variable->min)) / log_span(variable);
    return (natural / 2 - variable->min / 2) / (variable->max / 2 - variable->min / 2);
}

double kg_variable_unrounded(const kg_variable *variable, double unit)
{
    if (variable->type == KG_CATEGORICAL)
        return unit;
    if (variable->type == KG_ORDINAL)
        return unit * ((double)variable->level_count - 1);
    if (unit == 0 || unit == 1)
        return unit == 0 ? variable->min : variable->max;
    if (variable->log)
        return exp(log(variable->min) + unit * log_span(variable));
    return 2 * (variable->min / 2 + unit * (variable->max / 2 - variable->min / 2));
}

double kg_variable_round(const kg_variable *variable, double natural)
{
    if (isfinite(kg_variable_size(variable)))
        return kg_variable_value(variable, kg_variable_index(variable, natural));
    return kg_clamp(variable->type == KG_INT ? rint(natural) : natural, variable->min,
                    variable->max);
}

double kg_variable_from_unit(const kg_variable *variable, double unit)
{
    return kg_variable_round(variable, kg_variable_unrounded(variable, unit));
}

double kg_variable_slope(const kg_variable *variable, double unit)
{
    const double slope = variable->log ? kg_variable_unrounded(variable, unit) * log_span(variable)
                                       : variable->max - variable->min;
    return fmin(slope, DBL_MAX);
}

double kg_variable_quantile(const kg_variable *variable, double share)
{
    const double size = kg_variable_size(variable);
    if (isinf(size))
        return kg_variable_from_unit(variable, share);
    if (!variable->log)
        return kg_variable_value(variable, fmin(floor(share * size), size - 1));
    const double half_step = kg_variable_stride(variable) / 2;
    const double from = log(fmax(variable->min - half_step, variable->min / 2));
    const double to = log(fmin(kg_variable_value(variable, size - 1) + half_step, DBL_MAX));
    return kg_variable_round(variable, exp(from + share * (to - from)));
}

double kg_variable_amount(const kg_variable *variable, double natural)
{
    if (isnan(natural))
        return 0;
    if (!kg_variable_has_levels(variable))
        return natural;
    if (!variable->level_numbers)
        return 0;
    const double position = kg_clamp(natural, 0, (double)variable->level_count - 1);
    const double *below = &variable->level_numbers[(size_t)position];
    const double beyond = position - floor(position);
    return beyond > 0 ? below[0] + beyond * (below[1] - below[0]) : below[0];
}
