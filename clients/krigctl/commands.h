/* The commands that are one request each. */
#ifndef KC_COMMANDS_H
#define KC_COMMANDS_H

#include "clients/krigctl/arguments.h"

bool kc_create(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);
bool kc_status(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);
bool kc_ask(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);
bool kc_tell(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);
bool kc_import(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);
bool kc_export(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);

/* The key, worker and lease stand in for those of the arguments. The last two may be NULL and 0. */
kc_request kc_ask_request(kg_arena *arena, const kc_arguments *arguments, const char *key,
                          const char *worker, double lease_seconds);

#endif
