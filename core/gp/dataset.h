/* What one Gaussian process is fitted to, and the discrete choices that shape it. */
#ifndef KG_CORE_GP_DATASET_H
#define KG_CORE_GP_DATASET_H

#include "core/gp/warp.h"
#include "core/problem.h"

/* The direction of a row that holds a result itself. */
#define KG_VALUE SIZE_MAX

typedef struct {
    const double *point; /* in unit form */
    size_t member;       /* which of the coupled outputs */
    size_t direction;    /* KG_VALUE, or the variable that the row is a derivative in */
    double result;       /* at this point, in the user's units */
    double derivative;   /* of the result in that unit variable */
    double variance;     /* of the row's own number, or NaN if it is not known */
    size_t trial;        /* its index in the history */
} kg_row;

/* One of the outputs that are modelled together. */
typedef struct {
    double low, high; /* span its results and finite limits; low < high */
    double pivot;     /* its limit, or NaN */
    const kg_output *output;
} kg_member;

typedef struct {
    const kg_space *space;
    const kg_model_settings *settings;
    size_t member_count;
    const kg_member *members;
    size_t row_count;
    const kg_row *rows;
} kg_dataset;

/* Whether the rows say more than that the function is constant. */
bool kg_dataset_varies(const kg_dataset *data);

/* Whether the rows are those of one constraint alone, which has one limit. */
bool kg_is_one_sided(const kg_dataset *data);

typedef enum {
    KG_TREND_NONE,
    KG_TREND_CONSTANT,
    KG_TREND_LINEAR,
    KG_TREND_QUADRATIC,
} kg_trend_kind;

/* No field is "auto". */
typedef struct {
    kg_kernel_kind kernel;
    kg_warp_kind warp;
    kg_trend_kind trend;
    bool log_inputs; /* for variables whose bounds are positive */
    uint32_t
        stretched; /* a bit for each variable that starts at 0, and is seen by a log above it */
    bool sheared;  /* a full metric, whose axes need not be the variables */
    bool additive; /* see additive.h */
    bool correlated_levels; /* learns which categories behave alike */
} kg_form;

#endif
