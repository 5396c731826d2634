/* Processes that are blended by a gate. A plain process is a mixture of one. */
#ifndef KG_CORE_SURROGATE_MIXTURE_H
#define KG_CORE_SURROGATE_MIXTURE_H

#include "core/math/normal.h"
#include "core/surrogate/gate.h"

/* Values are in the first expert's warped units. The others' differ only by their centre. */
typedef struct {
    const kg_dataset *data; /* the rows of all the experts */
    size_t count;
    kg_gp **experts;
    kg_gate *gate;              /* NULL for one expert */
    const kg_moments *held_out; /* from the cross-validation, as kg_mixture_held_out; or NULL */
} kg_mixture;

kg_mixture kg_mixture_of_one(kg_arena *arena, kg_gp *gp);

/* What to add to one expert's mean. */
double kg_expert_offset(const kg_mixture *mixture, size_t expert, size_t member);

/* The moments of the weighted beliefs together. */
kg_moments kg_blend(size_t count, const double *weights, const kg_moments *beliefs);

/* By row of its dataset: each result as predicted from the others, noise included. */
const kg_moments *kg_mixture_held_out(kg_arena *arena, const kg_mixture *mixture);

#endif
