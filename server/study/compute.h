/* A fixed number of slots for computing, shared by all studies. A computation waits for one, and
 * its parallel parts borrow those that nobody is waiting for. One that has waited long, and whose
 * study has no slot, starts anyway and shares the cores, so no study waits out another's hour. */
#ifndef KG_SERVER_STUDY_COMPUTE_H
#define KG_SERVER_STUDY_COMPUTE_H

#include "api/scope.h"
#include "core/math/parallel.h"

typedef struct kg_compute kg_compute;

/* NULL if the threads could not be started. */
kg_compute *kg_compute_create(size_t slots);
void kg_compute_destroy(kg_compute *compute);

typedef struct {
    size_t running, waiting;
} kg_compute_load;
kg_compute_load kg_compute_measure(kg_compute *compute);

/* Runs work in a slot, with the scope's arena. An answer other than KG_OK becomes its fault. */
bool kg_compute_run(kg_compute *compute, kg_scope *scope,
                    kg_status (*work)(const kg_resources *resources, void *context,
                                      kg_error *error),
                    void *context);

#endif
