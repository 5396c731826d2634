/* Who may call. With tokens, whoever has one, as far as it goes. Without, programs on this machine,
 * but not the web pages that its browser shows. */
#ifndef KG_SERVER_HTTP_ACCESS_H
#define KG_SERVER_HTTP_ACCESS_H

#include "api/openapi.h"

/* Each may do all that those before it may. */
typedef enum { KG_STRANGER, KG_READER, KG_WORKER, KG_OWNER, KG_RANKS } kg_rank;

typedef struct {
    const char *tokens[KG_RANKS]; /* any may be NULL, but the owner's only if all are */
    const char *origins; /* that may call from a browser: a list with commas, "*", or NULL */
} kg_access;

/* Each is NULL if absent. */
typedef struct {
    const char *host, *origin, *authorization;
} kg_credentials;

bool kg_origins_are_valid(const char *origins);
bool kg_access_lists_origin(const kg_access *access, const char *origin);

/* Refuses a foreign Host or Origin. */
bool kg_access_check_site(kg_scope *scope, const kg_access *access, const kg_credentials *from);

kg_rank kg_access_rank(const kg_access *access, const kg_credentials *from);
/* The operation is NULL if the request matches none. */
bool kg_access_check_rank(kg_scope *scope, kg_rank rank, const kg_operation *operation);

#endif
