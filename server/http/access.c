#include "server/http/access.h"

#include "api/text.h"

#include <arpa/inet.h>
#include <string.h>
#include <strings.h>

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

/* Moves *list past its next origin, and returns the length of that, which starts at *origin. */
static size_t next_origin(const char **list, const char **origin)
{
    *origin = *list + strspn(*list, ", ");
    const size_t length = strcspn(*origin, ", ");
    *list = *origin + length;
    return length > 1 && (*origin)[length - 1] == '/' ? length - 1 : length;
}

bool kg_origins_are_valid(const char *origins)
{
    if (strcmp(origins, "*") == 0)
        return true;
    const char *origin;
    for (size_t length; (length = next_origin(&origins, &origin));) {
        const size_t host = strcspn(origin, ":") + strlen("://");
        if (host >= length || !kg_starts_with(origin + host - strlen("://"), "://") ||
            host + strcspn(origin + host, "/*, ") < length)
            return false;
    }
    return true;
}

bool kg_access_lists_origin(const kg_access *access, const char *origin)
{
    const char *list = access->origins, *listed;
    if (!list || !origin)
        return false;
    for (size_t length; (length = next_origin(&list, &listed));)
        if (*listed == '*' || (length == strlen(origin) && !strncasecmp(listed, origin, length)))
            return true;
    return false;
}

bool kg_access_check_site(kg_scope *scope, const kg_access *access, const kg_credentials *from)
{
    if (!access->tokens[KG_OWNER] && from->host && !names_loopback(&scope->arena, from->host))
        return KG_REFUSE(scope, KG_FAULT_FOREIGN_HOST, NULL,
                         "without a token, the Host must be localhost or a loopback address; set "
                         "KRIGD_TOKEN to serve under another name");
    return !from->origin || is_own_origin(from) || kg_access_lists_origin(access, from->origin) ||
           KG_REFUSE(scope, KG_FAULT_FOREIGN_ORIGIN, NULL,
                     "web pages from this Origin may not call the server; admit it with "
                     "--cors-origin");
}

kg_rank kg_access_rank(const kg_access *access, const kg_credentials *from)
{
    static const char scheme[] = "Bearer ";
    if (!access->tokens[KG_OWNER])
        return KG_OWNER;
    if (!from->authorization || strncasecmp(from->authorization, scheme, strlen(scheme)) != 0)
        return KG_STRANGER;
    const char *offered = from->authorization + strlen(scheme);
    offered += strspn(offered, " ");
    kg_rank found = KG_STRANGER;
    for (kg_rank rank = KG_READER; rank < KG_RANKS; rank++)
        if (access->tokens[rank] && is_token(access->tokens[rank], offered))
            found = rank;
    return found;
}

static kg_rank rank_for(const kg_operation *operation)
{
    if (operation->traits & KG_PUBLIC)
        return KG_STRANGER;
    if (operation->traits & KG_READS || strcmp(operation->method, "GET") == 0)
        return KG_READER;
    return operation->traits & KG_WORKS ? KG_WORKER : KG_OWNER;
}

bool kg_access_check_rank(kg_scope *scope, kg_rank rank, const kg_operation *operation)
{
    const kg_rank needed = operation ? rank_for(operation) : KG_READER;
    if (rank >= needed)
        return true;
    if (rank == KG_STRANGER)
        return KG_REFUSE(scope, KG_FAULT_UNAUTHORIZED, NULL,
                         "send the server's token in the header \"Authorization: Bearer TOKEN\"");
    return KG_REFUSE(scope, KG_FAULT_FORBIDDEN, NULL, "this token may only %s; use %s",
                     rank == KG_READER ? "read" : "ask, tell and read",
                     needed == KG_WORKER ? "a worker's, or the full one" : "the full one");
}
