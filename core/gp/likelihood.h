/* The gradient of the log marginal likelihood in every hyperparameter. */
#ifndef KG_CORE_GP_LIKELIHOOD_H
#define KG_CORE_GP_LIKELIHOOD_H

#include "core/gp/gp.h"

typedef struct {
    kg_gp *gp;
    kg_sites d_sites;
    kg_site d_site;
    double *weights;    /* a column of W */
    double *diagonal;   /* of W */
    double *d_coupling; /* by pair of tasks */
} kg_gradient_pass;

kg_gradient_pass kg_gradient_pass_create(kg_arena *arena, kg_gp *gp);

/* Follows kg_gp_condition, and uses up the factor: condition again before predicting. */
void kg_likelihood_gradient(kg_gradient_pass *pass, double *gradient);

#endif
