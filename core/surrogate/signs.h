/* Success and failure as evidence about a smooth function that is positive where trials run.
 *
 * They give only its sign. A model that had to pass through 1 and -1 would need a cliff at the
 * boundary, and could not follow it any distance. So expectation propagation (Rasmussen and
 * Williams, section 3.6) finds for each sign the noisy result that says the same. */
#ifndef KG_CORE_SURROGATE_SIGNS_H
#define KG_CORE_SURROGATE_SIGNS_H

#include "core/gp/dataset.h"

/* The work is a dozen inversions of this size. */
enum { KG_MOST_SIGNS = 250 };

/* Replaces the results of 1 and -1 in rows, which are the dataset's, and sets their variances. */
void kg_signs_to_results(kg_arena *arena, const kg_dataset *data, kg_row *rows);

#endif
