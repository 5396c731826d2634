/* Turns a flat record, a form or a row of CSV, into the JSON that the record decoder takes. */
#ifndef KG_API_FLAT_H
#define KG_API_FLAT_H

#include "api/body.h"
#include "api/columns.h"
#include "api/query.h"
#include "api/record.h"

typedef struct {
    const kg_spec *spec;
    size_t count;
    kg_flat_column *columns;
    kg_decimal_mark decimal;
    bool declared; /* the user has named that mark, so the other one separates thousands */
} kg_layout;

/* Settles what each column holds, given what its heading names. Unknown columns are reported in
 * `warnings`, or refused if that is NULL. */
bool kg_layout_settle(kg_scope *scope, kg_layout *layout, const kg_flat_options *options,
                      const kg_path *at, kg_warnings *warnings);
bool kg_column_is_numeric(const kg_spec *spec, const kg_flat_column *column);

/* Adds one cell to a record. */
bool kg_flat_cell(kg_scope *scope, const kg_layout *layout, size_t column, kg_form_text cell,
                  const kg_path *at, json_t *record);

bool kg_flat_form(kg_scope *scope, const kg_spec *spec, const char *text,
                  const kg_flat_options *options, kg_warnings *warnings, json_t **record);

#endif
