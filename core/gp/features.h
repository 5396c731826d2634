/* The numbers that stand for a point: one about -0.5..0.5 for each ordered variable, and after
 * those an indicator for each category. A fidelity has none, as it selects a task instead. */
#ifndef KG_CORE_GP_FEATURES_H
#define KG_CORE_GP_FEATURES_H

#include "core/gp/dataset.h"

typedef struct {
    size_t first, count;
    double growth;       /* if not 0, the feature is log(1 + growth * unit) */
    const size_t *slots; /* for each level, its indicator; NULL if that is the level itself */
} kg_feature_span;

typedef struct {
    const kg_space *space;
    size_t count, ordered_count;
    const kg_feature_span *spans; /* by variable */
    size_t fidelity;              /* the variable that selects a task, or space->count */
    size_t fidelity_levels;       /* 1 if there is none */
} kg_features;

/* Whether log_inputs changes how a variable is seen. */
bool kg_can_log_input(const kg_variable *variable);

kg_features kg_features_create(kg_arena *arena, const kg_dataset *data, const kg_form *form);

/* A variable's bit of a form's stretched, or 0 if it can have none. */
uint32_t kg_stretch_bit(const kg_space *space, size_t variable);

/* Fills count features, and a 1 after them. */
void kg_features_of(const kg_features *features, const double *unit, double *values);
/* The derivative of an ordered variable's feature in its unit form. */
double kg_feature_slope(const kg_features *features, size_t variable, double unit);
/* Tasks run through the levels of fidelity for each member in turn. */
size_t kg_task_of(const kg_features *features, size_t member, const double *unit);

#endif
