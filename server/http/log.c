#include "server/http/log.h"

#include "api/number.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    char text[256];
} log_value;

/* Nothing that a client sends can end a value or a line, or steer a terminal. */
static log_value escaped(const char *text, bool quoted)
{
    log_value out;
    size_t size = 0;
    for (; *text && size + sizeof "%00" <= sizeof out.text; text++) {
        const unsigned char c = (unsigned char)*text;
        if (c == ' ' ? quoted : isgraph(c) && !strchr("\"\\=%", c))
            out.text[size++] = *text;
        else
            size += (size_t)snprintf(out.text + size, sizeof "%00", "%%%02X", c);
    }
    out.text[size] = '\0';
    return out;
}

static log_value address_of(const struct sockaddr *client)
{
    log_value out = {"-"};
    const void *any = client;
    if (client->sa_family == AF_INET)
        (void)inet_ntop(AF_INET, &((const struct sockaddr_in *)any)->sin_addr, out.text,
                        sizeof out.text);
    else if (client->sa_family == AF_INET6)
        (void)inet_ntop(AF_INET6, &((const struct sockaddr_in6 *)any)->sin6_addr, out.text,
                        sizeof out.text);
    return out;
}

static int describe(const kg_log_entry *entry, char *line, size_t room)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const long microseconds = (long)(entry->seconds * 1e6);
    int size = snprintf(line, room, "time=%s client=%s method=%s path=%s status=%u ms=%ld.%03ld",
                        kg_time_text(now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000).text,
                        address_of(entry->client).text, escaped(entry->method, false).text,
                        escaped(entry->path, false).text, entry->status, microseconds / 1000,
                        microseconds % 1000);
    const kg_fault *fault = entry->fault;
    if (fault)
        size += snprintf(line + size, room - (size_t)size, " code=%s",
                         kg_fault_kinds[fault->code].name);
    /* The detail of a 4xx may quote the client's data. */
    if (fault && kg_fault_kinds[fault->code].status >= 500)
        size += snprintf(line + size, room - (size_t)size, " detail=\"%s\"",
                         escaped(fault->detail, true).text);
    return size;
}

void kg_log_request(kg_log *log, const kg_log_entry *entry)
{
    if (log->level < (entry->fault || !entry->status ? KG_LOG_ERRORS : KG_LOG_ALL))
        return;
    char line[PIPE_BUF]; /* which a pipe that has room takes whole, and no line can fill */
    size_t size = (size_t)describe(entry, line, sizeof line);

    pthread_mutex_lock(&log->lock);
    if (log->dropped)
        size += (size_t)snprintf(line + size, sizeof line - size, " dropped=%zu", log->dropped);
    line[size++] = '\n';
    struct pollfd reader = {.fd = STDERR_FILENO, .events = POLLOUT};
    const bool written = poll(&reader, 1, 0) == 1 && write(STDERR_FILENO, line, size) > 0;
    log->dropped = written ? 0 : log->dropped + 1;
    pthread_mutex_unlock(&log->lock);
}
