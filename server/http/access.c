#include "server/http/access.h"

#include "api/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { TOKEN_WORDS = 6, LONGEST_TOKEN = 1024 };

/* A name that a hostile site's DNS cannot point here. */
static bool names_loopback(kg_arena *arena, const char *host)
{
    if (kg_starts_with(host, "[::1]"))
        return true;
    const char *name = kg_copy_bytes(arena, host, strcspn(host, ":"));
    struct in_addr address;
    if (inet_pton(AF_INET, name, &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return strcasecmp(name, "localhost") == 0;
}

static bool is_own_origin(const kg_credentials *from)
{
    const char *authority = strstr(from->origin, "://");
    return authority && from->host && strcasecmp(authority + strlen("://"), from->host) == 0;
}

/* Takes as long wherever the first difference lies. */
static bool is_token(const char *token, const char *offered)
{
    const size_t length = strlen(token), offered_length = strlen(offered);
    volatile size_t difference = length ^ offered_length;
    for (size_t i = 0; i < offered_length; i++)
        difference |= (unsigned char)(offered[i] ^ token[i % length]);
    return difference == 0;
}

static bool bears_token(const char *token, const char *authorization)
{
    static const char scheme[] = "Bearer ";
    return authorization && strncasecmp(authorization, scheme, strlen(scheme)) == 0 &&
           is_token(token, authorization + strlen(scheme));
}

bool kg_access_check(kg_scope *scope, const char *token, const kg_credentials *from, bool is_public)
{
    if (!token && from->host && !names_loopback(&scope->arena, from->host))
        return KG_REFUSE(scope, KG_FAULT_FOREIGN_HOST, NULL,
                         "without a token, the Host must be localhost or a loopback address; set "
                         "KRIGD_TOKEN to serve under another name");
    if (from->origin && !is_own_origin(from))
        return KG_REFUSE(scope, KG_FAULT_FOREIGN_ORIGIN, NULL,
                         "web pages from another Origin may not call this server");
    if (token && !is_public && !bears_token(token, from->authorization))
        return KG_REFUSE(scope, KG_FAULT_UNAUTHORIZED, NULL,
                         "send the server's token in the header \"Authorization: Bearer TOKEN\"");
    return true;
}

static bool make_token_file(const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return errno == EEXIST;
    bool written = true;
    for (size_t w = 0; w < TOKEN_WORDS; w++)
        written = written && dprintf(file, "%08x", arc4random()) > 0;
    written = written && dprintf(file, "\n") > 0 && fsync(file) == 0;
    return close(file) == 0 && written;
}

char *kg_token_from_file(const char *path, kg_error *error)
{
    FILE *file = access(path, F_OK) == 0 || make_token_file(path) ? fopen(path, "re") : NULL;
    if (!file) {
        (void)kg_fail(error, KG_INVALID, "%s", strerror(errno));
        return NULL;
    }
    char line[LONGEST_TOKEN];
    const char *token = fgets(line, sizeof line, file) ? line : "";
    (void)fclose(file);
    size_t size = strlen(token);
    kg_trim(&token, &size);
    (void)kg_fail(error, KG_INVALID, "its first line is empty");
    return size ? strndup(token, size) : NULL;
}
