/* The one Gaussian process: plain, gradient-enhanced, coupled and multi-fidelity kriging alike.
 *
 * In warped units, the covariance of two rows is signal times the sum of
 *
 *   coupling[task a, task b] * kernel(embed(a), embed(b))   differentiated where a row says so
 *   basis(a) . trend_weights . basis(b)                     within a task; a fidelity has the
 * target's too noise                                                   if they are the same row
 *
 * Hyperparameters are one vector, theta, laid out alike under every form, so that a fit of one
 * form can start another. A process borrows its dataset, and lives in the arena. */
#ifndef KG_CORE_GP_GP_H
#define KG_CORE_GP_GP_H

#include "core/gp/covariance.h"
#include "core/gp/embedding.h"
#include "core/gp/trend.h"

/* Where each part of theta starts. All are logs but the warp's power, coupling and links. */
typedef struct {
    size_t signal;
    size_t trend;        /* by term, relative to the signal */
    size_t noise;        /* by task and then for derivative rows, relative to the signal */
    size_t common_scale; /* the inverse length scale that all variables share */
    size_t scales;       /* by variable, a factor on that */
    size_t warps;        /* by member, KG_WARP_SHAPES each */
    size_t coupling;     /* the rows of its Cholesky factor */
    size_t links;        /* the embedding's coefficients */
    size_t interaction;  /* of an additive kernel */
    size_t discrepancy;  /* a factor on the trend that another fidelity adds to the target's */
    size_t count;
} kg_layout;

kg_layout kg_layout_of(kg_arena *arena, const kg_dataset *data, const kg_features *features);

/* The three terms of the log marginal likelihood, for results in the user's units. */
typedef struct {
    double data_fit, complexity, constant;
} kg_likelihood;

typedef struct {
    const kg_dataset *data;
    kg_form form;
    kg_features features;
    kg_embedding embedding;
    kg_trend trend;
    kg_layout layout;
    size_t task_count;
    bool profiled; /* the signal that fits best has a closed form */

    /* By row. Rows that were added after the dataset's come last. */
    size_t count, capacity;
    size_t *tasks;
    kg_matrix row_features; /* the dataset's rows only */
    kg_matrix row_slopes;   /* of the features along a row's direction; .at is NULL without any */
    kg_matrix basis;        /* trend.width columns for each task */

    /* Set by kg_gp_condition. */
    double *theta;
    kg_warp *warps; /* by member */
    double *link_weights, *trend_weights, *coupling, *noises;
    double interaction;
    double signal, jitter; /* jitter is the share that was added to the diagonal */
    kg_warped *warped;     /* each row's result */
    double *known_noise;   /* relative to the signal */
    kg_sites sites;
    kg_matrix factor; /* L, where L L' is the covariance over the signal */
    double *whitened; /* L^-1 y */
    double *alpha;    /* L'^-1 L^-1 y */
    double *beta;     /* the posterior mean of the trend's coefficients */
    kg_likelihood likelihood;

    kg_column column;
    kg_matrix scaled_basis;
} kg_gp;

/* Leaves room to add spare rows. The dataset has at least one row. */
kg_gp *kg_gp_create(kg_arena *arena, const kg_dataset *data, const kg_form *form, size_t spare);

/* A bound on the memory for fitting such a process, and then predicting from it. */
size_t kg_gp_doubles(const kg_space *space, size_t members, size_t rows);

/* Conditions on the dataset, dropping added rows. False if no jitter makes that possible. */
bool kg_gp_condition(kg_gp *gp, const double *theta);

/* Fills the lower triangle of the covariance of the rows over the signal, without noise. */
void kg_gp_gram(kg_gp *gp, kg_matrix gram);
/* The fitted noise of one of the dataset's rows, relative to the signal: 0 if its own is known. */
double kg_gp_fitted_noise(const kg_gp *gp, size_t row);
/* Where in theta that noise is, or SIZE_MAX. */
size_t kg_gp_noise_index(const kg_gp *gp, size_t row);
/* The noise of a new result of a task, near a warped value, relative to the signal. */
double kg_gp_task_noise(const kg_gp *gp, size_t task, double value);
/* A variable that the kernel ignores should not be left in the trend. So the log weight of a basis
 * function gains this multiple of the scale of each variable in it. */
double kg_gp_relevance_power(const kg_gp *gp, const kg_basis_function *function);
/* The task of the same member at the target fidelity, whose trend this one's is added to. */
size_t kg_gp_target_task(const kg_gp *gp, size_t task);
/* Whether the weight of a column of the basis has the factor for a discrepancy. */
bool kg_gp_is_discrepancy(const kg_gp *gp, size_t column);
/* Multiplies the values in a column by the coupling of each site's task with this one. */
void kg_gp_couple(const kg_gp *gp, size_t task, size_t first, double *values);
/* Keeps the first count rows of the factor and of whitened, and recomputes alpha and beta. */
void kg_gp_solve(kg_gp *gp, size_t count);

static inline double kg_log_likelihood(kg_likelihood terms)
{
    return terms.data_fit + terms.complexity + terms.constant;
}

#endif
