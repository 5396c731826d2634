#include "server/http/listener.h"

#include <errno.h>
#include <netinet/in.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static kg_status resolve(const char *address, struct addrinfo **found, kg_error *error)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    if (!*port || port[strspn(port, "0123456789")] || strtol(port, NULL, 10) > UINT16_MAX ||
        colon == address)
        return kg_fail(error, KG_INVALID, "write it as HOST:PORT, such as 127.0.0.1:8951");
    const int bracket = *address == '[';
    char host[NI_MAXHOST];
    (void)snprintf(host, sizeof host, "%.*s", (int)(colon - address) - 2 * bracket,
                   address + bracket);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    const int code = getaddrinfo(host, port, &hints, found);
    return code == 0 ? KG_OK : kg_fail(error, KG_INVALID, "%s", gai_strerror(code));
}

static int open_socket(const struct addrinfo *at)
{
    const int fd = socket(at->ai_family, at->ai_socktype | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return fd;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, at->ai_addr, at->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    const int reason = errno;
    close(fd);
    errno = reason;
    return -1;
}

static void describe(kg_listener *listener)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    (void)getsockname(listener->socket, &bound.any, &size);
    (void)getnameinfo(&bound.any, size, host, sizeof host, port, sizeof port,
                      NI_NUMERICHOST | NI_NUMERICSERV);
    const bool v6 = bound.any.sa_family == AF_INET6;
    listener->loopback = v6 ? IN6_IS_ADDR_LOOPBACK(&bound.v6.sin6_addr)
                            : ntohl(bound.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    (void)snprintf(listener->authority, sizeof listener->authority, v6 ? "[%s]:%s" : "%s:%s", host,
                   port);
}

kg_status kg_listen(const char *address, kg_listener *listener, kg_error *error)
{
    struct addrinfo *found = NULL;
    if (resolve(address, &found, error) != KG_OK || !found)
        return KG_INVALID;
    /* Of the addresses that a name has, clients can most surely reach the IPv4 one. */
    const struct addrinfo *chosen = found;
    while (chosen && chosen->ai_family != AF_INET)
        chosen = chosen->ai_next;
    listener->socket = open_socket(chosen ? chosen : found);
    const int reason = errno;
    freeaddrinfo(found);
    if (listener->socket < 0)
        return kg_fail(error, KG_INVALID, "%s", strerror(reason));
    describe(listener);
    return KG_OK;
}
