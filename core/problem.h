/* A study as numbers: what is asked for, and what has been seen.
 *
 * Points are in natural form (core/space/space.h), and every value is in the user's units.
 * In all settings, zero means "decide from the data". Arguments are borrowed for the call. */
#ifndef KG_CORE_PROBLEM_H
#define KG_CORE_PROBLEM_H

#include "core/space/design.h"
#include "core/space/space.h"

#include <stdint.h>

/* Coupled outputs times levels of fidelity. A fidelity with more is an ordinary variable. */
enum { KG_MOST_TASKS = 16 };
enum { KG_MOST_EXPERTS = 16 };

typedef enum { KG_AUTO, KG_NO, KG_YES } kg_switch;

typedef struct {
    bool given;
    double value;
} kg_optional;

typedef enum {
    KG_KERNEL_AUTO,
    KG_SQUARED_EXPONENTIAL,
    KG_EXPONENTIAL,
    KG_MATERN32,
    KG_MATERN52,
} kg_kernel_kind;

typedef enum { KG_MEAN_AUTO, KG_MEAN_ZERO, KG_MEAN_CONSTANT, KG_MEAN_LINEAR } kg_mean_kind;
typedef enum { KG_TRANSFORM_AUTO, KG_TRANSFORM_NONE, KG_TRANSFORM_LOG } kg_transform_kind;
typedef enum { KG_CATEGORICAL_AUTO, KG_ONE_HOT, KG_CORRELATION } kg_categorical_kind;

typedef struct {
    kg_kernel_kind kernel;
    kg_mean_kind mean;
    kg_transform_kind transform;
    kg_categorical_kind categorical;
    kg_switch ard, priors;
    size_t length_scale_count; /* 0 to fit them, 1 for all variables, or one for each */
    const double *length_scales;
    kg_optional signal_variance, noise_variance;
    size_t experts;
    size_t group; /* outputs with the same one, if not 0, are coupled under the first's settings */
} kg_model_settings;

typedef enum {
    KG_ACQUISITION_AUTO,
    KG_EI,
    KG_PI,
    KG_LCB,
    KG_WB2,
    KG_WB2S,
    KG_LOWEST_MEAN,
    KG_HIGHEST_VARIANCE,
} kg_acquisition_kind;

typedef enum { KG_RULE_AUTO, KG_RULE_MEAN, KG_RULE_PROBABILITY, KG_RULE_OPTIMISTIC } kg_rule_kind;
typedef enum { KG_PHASE_AUTO, KG_PHASE_GLOBAL, KG_PHASE_LOCAL } kg_phase;

typedef struct {
    kg_acquisition_kind acquisition;
    kg_optional alpha; /* of the lower confidence bound */
    kg_rule_kind constraint_rule;
    kg_phase phase;
    kg_design_kind initial_design;
    size_t initial_size;
} kg_search_settings;

/* The names of each kind, as users spell them: "auto" first, and ending in NULL. */
extern const char *const kg_kernel_names[];
extern const char *const kg_mean_names[];
extern const char *const kg_transform_names[];
extern const char *const kg_categorical_names[];
extern const char *const kg_acquisition_names[];
extern const char *const kg_rule_names[];
extern const char *const kg_phase_names[];

typedef enum {
    KG_MINIMIZE,
    KG_MAXIMIZE,
    KG_INEQUALITY,
    KG_EQUALITY, /* its limits are the target less and plus the tolerance */
    KG_MODELLED,
} kg_role;

typedef struct {
    const char *name; /* for messages */
    kg_role role;
    double lower, upper; /* of a constraint; infinite where open */
    kg_model_settings model;
} kg_output;

typedef struct {
    kg_space space;
    size_t output_count;
    const kg_output *outputs;
    kg_search_settings search;
    uint64_t seed;
} kg_problem;

typedef enum {
    KG_COMPLETED,
    KG_FAILED,
    KG_PENDING,
    KG_ABANDONED, /* expired or cancelled: its point is free, unless many end so nearby */
} kg_outcome;

typedef struct {
    kg_outcome outcome;
    const double *point;
    const double *results;   /* by output, NaN where not measured; only read if completed */
    const double *errors;    /* standard errors by output, NaN where not told; or NULL */
    const double *gradients; /* by output, then variable, NaN where not told; or NULL */
} kg_trial;

/* Every trial of a study, oldest first. */
typedef struct {
    size_t count;
    const kg_trial *trials;
} kg_history;

/* A belief about the noise-free value of an output. lower and upper bound 95% of it. */
typedef struct {
    double mean, std, lower, upper;
} kg_estimate;

bool kg_is_objective(const kg_output *output);
bool kg_is_constraint(const kg_output *output);
size_t kg_objective_count(const kg_problem *problem);
bool kg_fixes_hyperparameter(const kg_model_settings *model);

/* The criterion that is named, or else the one that suits the objectives. */
kg_acquisition_kind kg_acquisition_of(const kg_problem *problem);

/* Whether every constraint was measured, and holds. */
bool kg_results_feasible(const kg_problem *problem, const double *results);
/* Whether results at a point can be the best: it is admitted, and at the target fidelity. */
bool kg_point_counts(const kg_problem *problem, const double *point);

/* KG_INVALID, saying why, for settings that cannot work together. */
kg_status kg_problem_check(const kg_problem *problem, kg_error *error);
/* KG_INVALID, saying why, if the settings rule out modelling a completed trial: gradients under
 * the exponential kernel, say, or the log of a negative result. */
kg_status kg_trial_check(const kg_problem *problem, const kg_trial *trial, kg_error *error);

#endif
