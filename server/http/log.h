/* One line for each request, on standard error. No query, header or body is ever in it. */
#ifndef KG_SERVER_HTTP_LOG_H
#define KG_SERVER_HTTP_LOG_H

#include "api/fault.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

typedef enum { KG_LOG_NONE, KG_LOG_ERRORS, KG_LOG_ALL } kg_log_level;

typedef struct {
    kg_log_level level;
    pthread_mutex_t lock;
    size_t dropped; /* since the last line that was written */
} kg_log;

typedef struct {
    const struct sockaddr *client;
    const char *method, *path;
    unsigned status;       /* 0 if it got no reply */
    const kg_fault *fault; /* or NULL */
    double seconds;
} kg_log_entry;

/* Drops the line rather than wait for whoever reads the log. The next one says how many were. */
void kg_log_request(kg_log *log, const kg_log_entry *entry);

#endif
