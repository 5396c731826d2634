/* Asks and heartbeats. */
#ifndef KG_API_ASK_H
#define KG_API_ASK_H

#include "api/body.h"
#include "api/trial.h"

enum { KG_LONGEST_LABEL = 1024 };

typedef struct {
    kg_request request; /* without its state */
    const char *worker, *key;
    double lease_seconds; /* 0 for none */
} kg_ask;

typedef struct {
    kg_trial_list trials;
    int64_t revision;
} kg_answer;

extern const kg_type kg_ask_type, kg_answer_type, kg_heartbeat_type;

bool kg_ask_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body, kg_ask *ask);
void kg_answer_encode(kg_text *out, const kg_spec *spec, const kg_answer *answer);

/* *lease_seconds is 0 if the lease is to keep its length. */
bool kg_heartbeat_decode(kg_scope *scope, const kg_body *body, double *lease_seconds);

#endif
