/* The stationary covariance between one site and many, and its backward pass.
 *
 * A site is an embedded row: the function's value at a position or, if it has a tangent, its
 * derivative along that. The Gram matrix, the likelihood's gradient, the posterior and the
 * posterior's gradient are all loops over this one column. */
#ifndef KG_CORE_GP_COVARIANCE_H
#define KG_CORE_GP_COVARIANCE_H

#include "core/gp/kernel.h"
#include "core/math/linear.h"

/* One row for each site, and one column for each axis. Padding rows hold finite numbers. */
typedef struct {
    kg_matrix positions;
    kg_matrix tangents; /* 0 for values; .at is NULL if all the sites are values */
    double *is_value;   /* 1 or 0 for each site; used only with tangents */
} kg_sites;

typedef struct {
    double *position;
    double *tangent; /* used only if the many sites have tangents */
    double is_value;
} kg_site;

typedef struct {
    const kg_kernel *kernel;
    const double *interaction; /* of the kernel's additive form, or NULL for its radial one */
    const kg_sites *sites;
    kg_site site;
    size_t first, count; /* the sites in use, widened to whole vectors */
    double *value;       /* the covariances; like all these arrays, indexed by site */
    double *r2, *k1, *k2, *k3;
    double *own_along, *site_along, *tangent_dot; /* of a site's tangent, and this one's */
    double *pull, *own_pull, *site_pull, *tangent_pull;

    /* For the additive form only. */
    double *d_interaction; /* of value, in its log */
    kg_matrix axis_slopes;
} kg_column;

/* The interaction is borrowed. Sites with tangents can have none. */
kg_column kg_column_create(kg_arena *arena, const kg_kernel *kernel, const double *interaction,
                           const kg_sites *sites);

/* Makes the column's site a copy of one of the many. */
void kg_column_select(kg_column *column, size_t index);

/* Fills value for the sites from first on. */
void kg_column_evaluate(kg_column *column, size_t first);

/* Differentiates the sum of weights times the values last evaluated. Weights are 0 in the
 * padding. Sets the gradient in the column's site, and adds to that in the many if not NULL. */
void kg_column_backward(kg_column *column, const double *weights, const kg_site *d_site,
                        const kg_sites *d_sites);

#endif
