/* The inside of a model, for its queries. */
#ifndef KG_CORE_MODEL_FITTED_H
#define KG_CORE_MODEL_FITTED_H

#include "core/model/model.h"
#include "core/search/outlook.h"

typedef struct {
    const kg_dataset *data; /* every row; NULL if there is none */
    kg_choice choice;
    /* With too many rows for one process, this is an overview of a sample, and predictions come
     * from local models (patches.h). Only views of it may be used. */
    kg_surrogate *surrogate;
    bool local;
} kg_fitted;

struct kg_model {
    kg_evidence evidence;
    kg_standing standing;
    kg_fitted *outputs; /* numbered as in the evidence */
};

/* What the search would make of the models, with no trial pending. May be NULL. */
kg_outlook *kg_model_outlook(kg_arena *arena, const kg_model *model);

/* The worth of trying each unit point, as kg_predictions.acquisition. */
void kg_model_acquisition(kg_arena *arena, const kg_model *model, kg_acquisition_kind criterion,
                          size_t count, const double *units, double *worths);

/* Each variable's share in the variation of a surrogate's mean. They sum to 1, or are all 0. */
double *kg_importance(kg_arena *arena, kg_surrogate *surrogate);

/* The inverse length scale of a variable in unit form. */
double kg_inverse_scale(const kg_gp *gp, size_t variable);

#endif
