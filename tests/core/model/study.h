/* A study of one objective on the unit cube, with results at seeded random points. */
#ifndef KG_TESTS_CORE_MODEL_STUDY_H
#define KG_TESTS_CORE_MODEL_STUDY_H

#include "core/math/random.h"
#include "core/model/best.h"
#include "core/model/report.h"

typedef double (*test_function)(const double *x);

typedef struct {
    kg_problem problem;
    kg_output *output;
    kg_history history;
    kg_trial *trials;
    double *points, *results;
    test_function function;
    kg_random random;
} study;

study *study_create(size_t dimension, size_t count, test_function function, uint64_t seed);
void study_add_noise(study *self, double sd);
/* Moves a trial, and gives it the function's value there. */
void study_place(study *self, size_t trial, const double *point);
double *study_draw(study *self, size_t count);

/* Each runs within the memory that the library says it needs. */
const kg_model *study_fit(const study *self);
kg_predictions study_predict(const kg_model *model, const kg_question *question);
kg_report study_report(const kg_model *model);

/* The root of the mean square error against the function, at new points. */
double study_error(study *self, const kg_model *model, size_t count);

/* Of two variables: one smooth, and one with a cliff of about 3 along a slanted line. */
double smooth_hills(const double *x);
double cliff(const double *x);

#endif
