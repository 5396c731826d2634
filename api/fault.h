/* Why a request was refused, and where in it the cause lies. */
#ifndef KG_API_FAULT_H
#define KG_API_FAULT_H

#include <stddef.h>

typedef enum {
    KG_FAULT_MALFORMED_JSON,
    KG_FAULT_CLIENT_GONE,
    KG_FAULT_UNAUTHORIZED,
    KG_FAULT_FORBIDDEN,
    KG_FAULT_FOREIGN_ORIGIN,
    KG_FAULT_FOREIGN_HOST,
    KG_FAULT_UNKNOWN_ROUTE,
    KG_FAULT_UNKNOWN_STUDY,
    KG_FAULT_UNKNOWN_TRIAL,
    KG_FAULT_METHOD_NOT_ALLOWED,
    KG_FAULT_SPEC_CONFLICT,
    KG_FAULT_RESULT_CONFLICT,
    KG_FAULT_CONFIRMATION_NEEDED,
    KG_FAULT_CANCELLED,
    KG_FAULT_BUDGET_SPENT,
    KG_FAULT_SPACE_EXHAUSTED,
    KG_FAULT_NO_RESULTS,
    KG_FAULT_TOO_LARGE,
    KG_FAULT_UNSUPPORTED_MEDIA,
    KG_FAULT_INVALID,
    KG_FAULT_UNKNOWN_KEY,
    KG_FAULT_MISSING,
    KG_FAULT_AMBIGUOUS,
    KG_FAULT_UNDECODABLE,
    KG_FAULT_MALFORMED_CSV,
    KG_FAULT_LIMIT,
    KG_FAULT_PAUSED,
    KG_FAULT_TOO_MANY_PENDING,
    KG_FAULT_WAITING_FOR_LEASES,
    KG_FAULT_INTERNAL,
    KG_FAULT_STALE, /* the study changed under the request, which is worth starting again */
    KG_FAULT_OVERLOADED,
    KG_FAULT_STOPPING,
    KG_FAULT_DISK_FULL,
    KG_FAULT_CODES,
} kg_fault_code;

typedef struct {
    const char *name;
    unsigned status;
    const char *title;
} kg_fault_kind;

extern const kg_fault_kind kg_fault_kinds[KG_FAULT_CODES];

typedef struct {
    kg_fault_code code;
    char field[256]; /* empty if the request as a whole is at fault */
    char detail[640];
} kg_fault;

/* A place in a request: a chain of steps, innermost first. NULL is the whole request. */
typedef struct kg_path {
    const struct kg_path *parent;
    enum { KG_IN_BODY, KG_IN_MEMBER, KG_IN_ITEM, KG_IN_FORM, KG_IN_LINE, KG_IN_QUERY } step;
    const char *key;
    size_t index; /* of an item, or the number of a line */
} kg_path;

#define KG_AT(outer, name) (&(kg_path){.parent = (outer), .step = KG_IN_MEMBER, .key = (name)})
#define KG_AT_ITEM(outer, i) (&(kg_path){.parent = (outer), .step = KG_IN_ITEM, .index = (i)})
#define KG_AT_LINE(number) (&(kg_path){.step = KG_IN_LINE, .index = (number)})
#define KG_AT_QUERY(name) KG_AT(&(kg_path){.step = KG_IN_QUERY}, name)

/* Writes a JSON pointer, a CSV line and column, or a query parameter, cut to fit. */
void kg_path_print(const kg_path *path, char *out, size_t size);

#endif
