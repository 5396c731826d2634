/* How a trial's params reach the user's program. No shell ever sees them. */
#ifndef KC_INVOCATION_H
#define KC_INVOCATION_H

#include "clients/krigctl/arguments.h"

typedef struct {
    char **argv, **environment;
} kc_invocation;

/* Refuses a placeholder that names no variable, before a mistyped one can cost a trial. */
bool kc_placeholders_check(kg_scope *scope, const kc_arguments *arguments, const json_t *spec);
kc_invocation kc_invocation_make(kg_arena *arena, const kc_arguments *arguments, const json_t *spec,
                                 const json_t *trial, size_t slot);

#endif
