/* How the core reports a failure. Nothing in it prints or aborts. */
#ifndef KG_CORE_ERROR_H
#define KG_CORE_ERROR_H

typedef enum {
    KG_OK,
    KG_INVALID,   /* the arguments cannot work together */
    KG_EXHAUSTED, /* no admissible point is left to propose */
    KG_NO_DATA,   /* too few results for a model */
    KG_NUMERIC,   /* no covariance could be factorized */
    KG_NO_MEMORY, /* the arena's limit, or the machine's, was reached */
} kg_status;

/* A sentence for the user. */
typedef struct {
    char message[256];
} kg_error;

/* Fills *error and returns status. */
__attribute__((format(printf, 3, 4))) kg_status kg_fail(kg_error *error, kg_status status,
                                                        const char *format, ...);

#endif
