/* What was fitted to one output, and how good it is. Numbers are in the user's units, and trials
 * are indices into the history. Variances under a warp are those at the results' centre. */
#ifndef KG_CORE_MODEL_REPORT_H
#define KG_CORE_MODEL_REPORT_H

#include "core/model/model.h"

enum { KG_MOST_GRAM_ROWS = 2000 };

typedef struct {
    size_t count;
    size_t *trials;
} kg_trial_set;

/* How well results were predicted by a model that had not seen them. NaN without any. */
typedef struct {
    size_t count;
    double mean_square;
    double explained; /* 1 less the mean square over the results' variance */
    double coverage;  /* the share within their 95% bands, noise included */
} kg_accuracy;

/* A result, as predicted from the others. The band includes the noise. */
typedef struct {
    size_t trial;
    double result;
    kg_estimate estimate;
} kg_held_out;

typedef struct {
    kg_trial_set results;
    const char *kernel, *mean, *transform, *categorical;
    bool ard, log_inputs, full_metric, additive;
    double *length_scales; /* by variable; NaN for a fidelity */
    double *log_offsets;   /* by variable, what is added before the model takes its log; or NaN */
    double signal_variance, noise_variance, jitter;
    double data_fit, complexity, constant; /* the terms of the log marginal likelihood */
    double *coupling;            /* by output, the correlation with it; NaN if not coupled */
    double **level_correlations; /* by variable, a matrix over its live levels; or NULL */
} kg_expert_report;

typedef struct {
    size_t result_count; /* 0 if the output has no model, and then nothing else is set */
    bool local;          /* if so, the experts and outliers are those of a sample */
    size_t expert_count;
    kg_expert_report *experts; /* the largest first */
    double band_factor;        /* multiplies the deviations */
    kg_accuracy leave_one_out;
    kg_held_out *held_out; /* leave_one_out.count of them, oldest first */
    double *importance;    /* by variable */
    kg_trial_set outliers;
} kg_report;

kg_status kg_model_report(kg_arena *arena, const kg_model *model, size_t output, kg_report *report,
                          kg_error *error);

/* The accuracy of each output on completed trials that the model was not fitted to. */
kg_status kg_model_test(kg_arena *arena, const kg_model *model, const kg_history *test,
                        kg_accuracy *accuracies, kg_error *error);

/* The kernel's covariance of an output's results, without the trend. Experts share none. */
typedef struct {
    kg_trial_set results;
    double *matrix;
    double *noise; /* what each result adds to the diagonal */
} kg_gram;

/* KG_INVALID past KG_MOST_GRAM_ROWS. Empty for an output without a model. */
kg_status kg_model_gram(kg_arena *arena, const kg_model *model, size_t output, kg_gram *gram,
                        kg_error *error);

#endif
