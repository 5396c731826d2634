/* The most probable hyperparameters of one form. */
#ifndef KG_CORE_GP_FIT_H
#define KG_CORE_GP_FIT_H

#include "core/gp/prior.h"

/* Added to the score of a fit that has no noise, where the results cannot do without. */
#define KG_IMPLAUSIBLE (-1e9)

/* Climbs from theta, whose NaN entries start cold, for at most so many evaluations. Leaves the
 * best in theta, with NaN for all but the signal that this form does not fit, and returns its log
 * likelihood plus log prior, or minus infinity. Gives up early if that falls well short of to_beat.
 * The process must be conditioned again before it predicts. */
double kg_gp_fit(kg_arena *arena, kg_gp *gp, size_t evaluations, double to_beat, double *theta);

/* Conditions on theta as kg_gp_fit leaves it. */
bool kg_gp_apply(kg_arena *arena, kg_gp *gp, const double *theta);

#endif
