/* Which hyperparameters are fitted, within what bounds, and what is expected of them. */
#ifndef KG_CORE_GP_PRIOR_H
#define KG_CORE_GP_PRIOR_H

#include "core/gp/gp.h"

typedef struct {
    bool free;    /* if not, it is held at start */
    double start; /* of a cold fit */
    double lower, upper;
    double centre, spread; /* of a heavy-tailed prior; none if the spread is 0 */
    double decay;          /* the log prior also falls by this much per unit */
    double off_chance;     /* the density well below the centre, where a variable is switched off */
} kg_parameter;

/* The log noise of results that have none, and a start from which any noise is found. */
#define KG_NO_NOISE (-32.0)
#define KG_SOME_NOISE (-4.0)

/* One for each entry of theta. The signal is that of an earlier fit, or NaN. */
const kg_parameter *kg_parameters_of(kg_arena *arena, const kg_gp *gp, double log_signal);

/* The log density, up to a constant, and its derivative. */
double kg_log_prior(const kg_parameter *parameter, double value, double *slope);

/* The distance in a variable's own units from 0 to 1 in unit form. A log scale counts natural
 * logs, an ordinal its steps, and a category's indicator 1. */
double kg_variable_extent(const kg_variable *variable);

#endif
