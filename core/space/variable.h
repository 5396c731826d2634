/* More about one variable's values, for the files of this folder. */
#ifndef KG_CORE_SPACE_VARIABLE_H
#define KG_CORE_SPACE_VARIABLE_H

#include "core/space/space.h"

/* NaN gives low. */
static inline double kg_clamp(double value, double low, double high)
{
    const double raised = value > low ? value : low;
    return raised < high ? raised : high;
}

bool kg_variable_has_levels(const kg_variable *variable);
/* The step of a float or an int, or 0. */
double kg_variable_stride(const kg_variable *variable);

/* The values of a variable of finite size are numbered from 0. */
double kg_variable_value(const kg_variable *variable, double index);
double kg_variable_index(const kg_variable *variable, double natural);

/* kg_variable_from_unit is these two in turn. */
double kg_variable_unrounded(const kg_variable *variable, double unit);
double kg_variable_round(const kg_variable *variable, double natural);

/* The natural value with a share of 0..1 below it. Unlike rounding from the unit form, this gives
 * the first and the last value as much room as the others. */
double kg_variable_quantile(const kg_variable *variable, double share);

/* What a natural value is multiplied by its weight as, in a linear constraint. */
double kg_variable_amount(const kg_variable *variable, double natural);

#endif
