/* Who may call. With a token, whoever has it. Without one, programs on this machine, but not the
 * web pages that its browser shows. */
#ifndef KG_SERVER_HTTP_ACCESS_H
#define KG_SERVER_HTTP_ACCESS_H

#include "api/scope.h"

/* Each is NULL if absent. */
typedef struct {
    const char *host, *origin, *authorization;
} kg_credentials;

/* `token` is NULL if the daemon has none. A public route needs none either way. */
bool kg_access_check(kg_scope *scope, const char *token, const kg_credentials *from,
                     bool is_public);

/* Reads the token in a file, or makes one there if there is no such file. The caller frees it. */
char *kg_token_from_file(const char *path, kg_error *error);

#endif
