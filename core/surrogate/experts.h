/* A function in pieces: one process for each, and a gate that blends them.
 *
 * Clustering gives a first partition of the results. Then each result moves to the expert that
 * predicts it best without having seen it, until none wants to. Cross-validation picks among the
 * partitions, and sets how sharp the gate is. */
#ifndef KG_CORE_SURROGATE_EXPERTS_H
#define KG_CORE_SURROGATE_EXPERTS_H

#include "core/math/normal.h"
#include "core/surrogate/gate.h"

/* An expert needs this many results. */
enum { KG_FEWEST_PER_EXPERT = 3 };

/* Values are in the first expert's warped units. The others' differ only by their centre. */
typedef struct {
    const kg_dataset *data; /* the rows of all the experts */
    size_t count;
    kg_gp **experts;
    kg_gate *gate;              /* NULL for one expert */
    const kg_moments *held_out; /* from the cross-validation, as kg_mixture_held_out; or NULL */
} kg_mixture;

kg_mixture kg_mixture_of_one(kg_arena *arena, kg_gp *gp);

/* Splits the dataset of a conditioned process among count experts, each with room for spare rows.
 * Gives the process itself if the results are too few, or no expert could be fitted. */
kg_mixture kg_mixture_fit(kg_arena *arena, kg_gp *gp, size_t count, size_t spare);

/* Chooses the count by cross-validation, if the process's misses suggest pieces at all. */
kg_mixture kg_mixture_choose(kg_arena *arena, kg_gp *gp);

/* What to add to one expert's mean. */
double kg_expert_offset(const kg_mixture *mixture, size_t expert, size_t member);

/* The moments of the weighted beliefs together. */
kg_moments kg_blend(size_t count, const double *weights, const kg_moments *beliefs);

/* By row of its dataset: each result as predicted from the others, noise included. */
const kg_moments *kg_mixture_held_out(kg_arena *arena, const kg_mixture *mixture);

#endif
