/* Infill criteria for one objective, which is minimized. A higher score is a better point to try.
 * Scores are logs, or grow like one, so that adding a log probability weights them by it. */
#ifndef KG_CORE_SEARCH_CRITERIA_H
#define KG_CORE_SEARCH_CRITERIA_H

#include "core/math/normal.h"
#include "core/problem.h"

typedef struct {
    double best;   /* the value to improve on */
    double alpha;  /* deviations below the mean, for the lower confidence bound */
    double weight; /* of the expected improvement in WB2S */
} kg_aim;

typedef kg_score (*kg_criterion)(kg_moments at, const kg_aim *aim);

/* kind is not KG_ACQUISITION_AUTO. */
kg_criterion kg_criterion_of(kg_acquisition_kind kind);
/* The gain, probability or deviation that a score stands for. */
double kg_criterion_amount(kg_acquisition_kind kind, double score);

#endif
