/* What a process would have made of each result, had it not been told. The hyperparameters stay,
 * so one inverse answers for all (Rasmussen and Williams, section 5.4.2). */
#ifndef KG_CORE_GP_HOLDOUT_H
#define KG_CORE_GP_HOLDOUT_H

#include "core/gp/gp.h"
#include "core/math/normal.h"

/* The lower triangle of the inverse of the covariance over the signal. */
kg_matrix kg_gp_precision(kg_arena *arena, const kg_gp *gp);

/* A row's result in warped units. */
double kg_gp_target(const kg_gp *gp, size_t row);

/* Fills moments for each value row, in warped units and with its noise. A result's derivatives
 * are left out along with it. No rows may have been added to the process. */
void kg_leave_one_out(kg_arena *arena, const kg_gp *gp, kg_moments *moments);

#endif
