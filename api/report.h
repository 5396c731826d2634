/* What was fitted, and how good it is. */
#ifndef KG_API_REPORT_H
#define KG_API_REPORT_H

#include "api/predict.h"
#include "core/model/report.h"

typedef struct {
    const int64_t *ids; /* by trial of the history */
    /* By output. The last two may be NULL. */
    kg_report *reports;
    kg_gram *grams;
    kg_accuracy *tests;
    bool with_held_out;
} kg_findings;

extern const kg_type kg_report_query, kg_report_type, kg_reports_type;

/* The member "outputs". */
void kg_findings_members(kg_text *out, const kg_spec *spec, const kg_findings *findings);

#endif
