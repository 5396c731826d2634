/* A result is on disk from before it is sent until the daemon has it.
 *
 * Each is a file that holds the body of a tell, and is named STUDY-STAMP-TRIAL.unsent. The stamp
 * is the time at which the study was created, so a namesake on another daemon never gets it. */
#ifndef KC_SPOOL_H
#define KC_SPOOL_H

#include "clients/krigctl/link.h"

typedef struct {
    const char *folder, *prefix;
} kc_spool;

/* Makes the folder if need be. */
bool kc_spool_open(kg_scope *scope, const char *folder, const json_t *status, kc_spool *spool);
/* Sends what earlier workers had to leave. */
bool kc_spool_flush(kg_scope *scope, const kc_spool *spool, const kc_link *link);

/* Gives the trial as the daemon now has it. Otherwise the fault says where the record is kept. */
bool kc_spool_deliver(kg_scope *scope, const kc_spool *spool, const kc_link *link, json_int_t id,
                      kg_text record, const json_t **trial);
/* Keeps output that could not be read in a file ending in .refused, and adds that to the fault. */
void kc_spool_set_aside(kg_scope *scope, const kc_spool *spool, json_int_t id, kg_text output);

#endif
