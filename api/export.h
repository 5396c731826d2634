/* Trials as CSV. Either kind, told back, is read without loss. */
#ifndef KG_API_EXPORT_H
#define KG_API_EXPORT_H

#include "api/trial.h"

typedef enum {
    KG_WORKSHEET, /* id, params and results: for an ask, to be filled in */
    KG_EXPORT,    /* everything but predictions and history */
} kg_table_kind;

void kg_table_header(kg_text *out, const kg_spec *spec, kg_table_kind kind);
void kg_table_rows(kg_text *out, const kg_spec *spec, kg_table_kind kind,
                   const kg_trial_list *trials);

/* One cell for each variable. */
void kg_table_point(kg_text *out, const kg_spec *spec, const double *point);

#endif
