/* What a conditioned process believes about the noise-free function, in warped units.
 * Points are in unit form, row by row. Any number of posteriors may read one process at once. */
#ifndef KG_CORE_GP_POSTERIOR_H
#define KG_CORE_GP_POSTERIOR_H

#include "core/gp/gp.h"
#include "core/math/normal.h"

/* Scratch memory, so that no call below allocates. */
typedef struct {
    const kg_gp *gp;
    kg_column column;
    kg_site d_site;
    double *features, *d_features, *coefficients, *weights;
    kg_matrix cross; /* the covariances with the rows: one column for each point of a block */
    kg_matrix basis; /* the trend's weights times its basis, likewise */
    double *prior;   /* the variance before any data, likewise */
} kg_posterior;

kg_posterior *kg_posterior_create(kg_arena *arena, const kg_gp *gp);

/* The sd is positive. */
void kg_posterior_batch(kg_posterior *posterior, size_t member, size_t count, const double *points,
                        kg_moments *moments);

/* One point, with the gradients in its unit variables where they are not NULL. Without d_sd the
 * sd is not computed, which is far cheaper, and is returned as 0. */
kg_moments kg_posterior_at(kg_posterior *posterior, size_t member, const double *point,
                           double *d_mean, double *d_sd);

/* Fills the lower triangle of the covariance of count points, the i-th for members[i]. */
void kg_posterior_covariance(kg_arena *arena, kg_posterior *posterior, const size_t *members,
                             const double *points, kg_matrix covariance);

/* Conditions the posterior's process on one more result, which takes one of its spare rows.
 * The variance is of its noise. The hyperparameters stay. Returns false, and does nothing, if it
 * has none left. */
bool kg_gp_observe(kg_gp *gp, kg_posterior *posterior, size_t member, const double *point,
                   double value, double variance);
/* Drops all that was observed so. */
void kg_gp_forget(kg_gp *gp);

#endif
