/* Turns the end of a run into the body of a tell. The daemon reads the numbers. */
#ifndef KC_OUTCOME_H
#define KC_OUTCOME_H

#include "clients/krigctl/link.h"

/* The line is NAME=VALUE pairs, a flat JSON object, a whole record with "results", or a bare
 * number if the study has one output. */
bool kc_outcome_read(kg_scope *scope, const json_t *spec, const json_t *trial, const char *line,
                     kg_text *record);
kg_text kc_outcome_failed(kg_arena *arena, const json_t *trial, const char *note);

#endif
