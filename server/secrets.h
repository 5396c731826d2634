/* Tokens and TLS keys, from the files that the options name. */
#ifndef KG_SERVER_SECRETS_H
#define KG_SERVER_SECRETS_H

#include "server/options.h"

/* Completes options->http with texts that live in the arena. Makes each token whose file is absent,
 * and a full one beside the database if the daemon is `exposed` or has lesser ones. */
kg_status kg_secrets_load(kg_arena *arena, kg_options *options, bool exposed, kg_error *error);

#endif
