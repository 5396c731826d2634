/* Several models, side by side. */
#ifndef KG_API_COMPARE_H
#define KG_API_COMPARE_H

#include "api/report.h"

typedef struct {
    const json_t *models; /* a list of settings */
    bool by_default;      /* they are the four kernels, as none were named */
    kg_question question; /* of no points if none were given */
    kg_history test;
} kg_comparison;

extern const kg_type kg_comparison_type, kg_compared_type;

bool kg_comparison_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                          kg_comparison *comparison);

/* One entry of the reply's list. */
void kg_contender_encode(kg_text *out, const kg_spec *spec, const json_t *model,
                         const kg_findings *findings, const kg_question *question,
                         const kg_predictions *predictions);

#endif
