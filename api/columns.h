/* The names that a record's parts go by when it is laid flat, in a form or a row of CSV. */
#ifndef KG_API_COLUMNS_H
#define KG_API_COLUMNS_H

#include "api/spec.h"

/* A trial's own columns. Those from KG_OWN_FEASIBLE on are known only in an export, as a lab's
 * sheet may have an "origin" of its own. A spec may use their names too, and then has first claim.
 */
typedef enum {
    KG_OWN_ID,
    KG_OWN_STATUS,
    KG_OWN_WORKER,
    KG_OWN_KEY,
    KG_OWN_NOTE,
    KG_OWN_FEASIBLE,
    KG_OWN_ORIGIN,
    KG_OWN_CREATED_AT,
    KG_OWN_COMPLETED_AT,
    KG_OWN_ASKED, /* this and the rest hold JSON */
    KG_OWN_ERRORS,
    KG_OWN_GRADIENTS,
    KG_OWN_EXTRA,
    KG_OWN_COLUMNS,
} kg_own_column;

/* Their keys in a record, ending in NULL. */
extern const char *const kg_own_keys[];

typedef enum {
    KG_COLUMN_UNKNOWN,
    KG_COLUMN_IGNORED,
    KG_COLUMN_OWN,
    KG_COLUMN_VARIABLE,
    KG_COLUMN_OUTPUT,
    KG_COLUMN_ERROR,    /* errors.OUTPUT */
    KG_COLUMN_GRADIENT, /* gradients.OUTPUT.VARIABLE */
} kg_column_kind;

typedef struct {
    kg_column_kind kind;
    size_t index;    /* of the own column, the variable or the output */
    size_t variable; /* of a gradient */
    const char *heading;
} kg_flat_column;

/* The heading of an own column: its key, with "trial." before it if the spec has taken that. */
const char *kg_own_heading(kg_arena *arena, const kg_spec *spec, kg_own_column own);

kg_flat_column kg_column_named(kg_arena *arena, const kg_spec *spec, const char *heading);

#endif
