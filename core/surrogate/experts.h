/* A function in pieces: one process for each, and a gate that blends them.
 *
 * Clustering gives a first partition of the results. Then each result moves to the expert that
 * predicts it best without having seen it, until none wants to. Cross-validation picks among the
 * partitions, and sets how sharp the gate is. */
#ifndef KG_CORE_SURROGATE_EXPERTS_H
#define KG_CORE_SURROGATE_EXPERTS_H

#include "core/surrogate/mixture.h"

/* An expert needs this many results. */
enum { KG_FEWEST_PER_EXPERT = 3 };

/* Splits the dataset of a conditioned process among count experts, each with room for spare rows.
 * Gives the process itself if the results are too few, or no expert could be fitted. */
kg_mixture kg_mixture_fit(kg_arena *arena, kg_gp *gp, size_t count, size_t spare);

/* Chooses the count by cross-validation, if the process's misses suggest pieces at all. */
kg_mixture kg_mixture_choose(kg_arena *arena, kg_gp *gp);

#endif
