/* One of a worker's jobs: ask, run, tell, and again. */
#ifndef KC_SLOT_H
#define KC_SLOT_H

#include "clients/krigctl/arguments.h"
#include "clients/krigctl/spool.h"

#include <stdatomic.h>

/* What the slots share. Only the atomics change while they run. */
typedef struct {
    const kc_arguments *arguments;
    const json_t *spec;
    kc_spool spool;
    const char *worker;
    const char *key; /* the nth ask has the key KEY-n, so a requeued job finds its trials again */
    double lease_seconds;

    atomic_size_t asks, fruitless; /* runs in a row */
    atomic_bool halted;            /* by a fault: running trials finish, but none starts */
} kc_crew;

/* Returns when there is no more to do. Faults are reported, and halt the crew. */
void kc_slot_run(kc_crew *crew, size_t number);

#endif
