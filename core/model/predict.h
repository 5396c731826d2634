/* The posterior at given points. Points are in natural form, and values in the user's units. */
#ifndef KG_CORE_MODEL_PREDICT_H
#define KG_CORE_MODEL_PREDICT_H

#include "core/model/model.h"

typedef struct {
    size_t count;
    const double *points; /* row by row, inside the bounds or not */
    bool with_noise;      /* describes a new result, rather than the noise-free function */
    bool gradients, covariance;
    size_t samples;
    uint64_t seed;
    bool acquisition;
    kg_acquisition_kind criterion; /* in place of the study's own, unless it is auto */
} kg_question;

/* Each is NULL unless it was asked for, and all are for an output without a model. */
typedef struct {
    kg_estimate *estimates; /* by point */
    double *gradients;      /* of the mean, by point and then variable; NaN where it has none */
    double *samples;        /* joint draws, by point and then draw */
    double *covariance;     /* symmetric, with the squares of the deviations on its diagonal */
} kg_posterior_values;

typedef struct {
    kg_posterior_values *outputs;
    double *feasible; /* the probability of meeting all constraints; NaN if one has no model */
    /* The criterion under the constraint rule, so that more is better: a probability, a gain on
     * the best trial, or a deviation. Not finite where the rule bars the point, or where there is
     * nothing to go by. */
    double *acquisition;
} kg_predictions;

/* KG_INVALID if the criterion does not suit the study. The predictions live in the arena. */
kg_status kg_model_predict(kg_arena *arena, const kg_model *model, const kg_question *question,
                           kg_predictions *predictions, kg_error *error);

/* How many numbers the predictions hold, at most. */
size_t kg_prediction_size(const kg_model *model, const kg_question *question);
/* A bound on the memory for making them, beyond kg_model_query_bytes. */
size_t kg_prediction_bytes(const kg_model *model, const kg_question *question);

#endif
