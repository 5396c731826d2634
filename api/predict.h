/* Predictions. */
#ifndef KG_API_PREDICT_H
#define KG_API_PREDICT_H

#include "api/body.h"
#include "api/spec.h"
#include "core/model/predict.h"

enum { KG_MOST_PREDICTED = 100000 };

#define KG_MATRIX_SCHEMA KG_LIST_SCHEMA(KG_LIST_SCHEMA(KG_MEASURE_SCHEMA))

typedef struct {
    kg_question question;
    const json_t *model; /* settings for this call only, or NULL */
} kg_predict;

extern const kg_type kg_predict_type, kg_prediction_type, kg_predictions_type;

bool kg_predict_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                       kg_predict *predict);

/* The members "results" and "feasible" of one point's prediction, and any others asked for. */
void kg_prediction_members(kg_text *out, const kg_spec *spec, const kg_question *question,
                           const kg_predictions *predictions, size_t point);
/* The members "predictions" and, if asked for, "covariance". */
void kg_predictions_members(kg_text *out, const kg_spec *spec, const kg_question *question,
                            const kg_predictions *predictions);
void kg_predictions_table(kg_text *out, const kg_spec *spec, const kg_question *question,
                          const kg_predictions *predictions);

/* A square matrix as a list of rows, with `diagonal` added to its own unless that is NULL. */
void kg_matrix_encode(kg_text *out, size_t size, const double *matrix, const double *diagonal);
/* An object of the numbers that are not NaN. */
void kg_named_numbers_encode(kg_text *out, const kg_names *names, const double *numbers);

#endif
