/* The additive form of a kernel. With k_a the kernel along axis a alone, it is
 *
 *   (product of (1 + w k_a) - 1) / ((1 + w)^axes - 1)
 *
 * which is a sum over all sets of axes, a set of n weighing w^n. So a small interaction w gives a
 * sum of separate effects, which a few results can pin down all over the box. */
#ifndef KG_CORE_GP_ADDITIVE_H
#define KG_CORE_GP_ADDITIVE_H

#include "core/gp/covariance.h"
#include "core/gp/features.h"

/* The log of the largest interaction. */
#define KG_MOST_INTERACTION 3

bool kg_can_add(const kg_features *features);

/* Fills the column's value and d_interaction. Its derivative in an axis's squared gap is left as
 * the product of k1 and that axis's column of axis_slopes. */
void kg_additive_evaluate(const kg_column *column);

#endif
