/* First guesses at which results belong to the same piece of a function. */
#ifndef KG_CORE_SURROGATE_CLUSTERS_H
#define KG_CORE_SURROGATE_CLUSTERS_H

#include "core/surrogate/subset.h"

/* Labels each value row of a conditioned process with a cluster below count. labels is by row.
 * There are at least count values. A cluster may be left empty. */
typedef void (*kg_clustering)(kg_arena *arena, const kg_gp *gp, kg_values values, size_t count,
                              size_t *labels);

/* Joins neighbours, the most alike first. Finds jumps, whatever the shape of the pieces. */
void kg_cluster_by_jumps(kg_arena *arena, const kg_gp *gp, kg_values values, size_t count,
                         size_t *labels);
/* k-means on the points and their results together. */
void kg_cluster_by_means(kg_arena *arena, const kg_gp *gp, kg_values values, size_t count,
                         size_t *labels);
/* Equal slices across the variable along which the function changes fastest. Never lopsided. */
void kg_cluster_by_slices(kg_arena *arena, const kg_gp *gp, kg_values values, size_t count,
                          size_t *labels);

#endif
