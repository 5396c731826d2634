/* Threads that wait on a study by name: for their turn, or for news. */
#ifndef KG_SERVER_STUDY_QUEUE_H
#define KG_SERVER_STUDY_QUEUE_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

typedef struct kg_waiter {
    struct kg_waiter *next;
    const char *name; /* NULL for any study */
    pthread_cond_t wake;
    bool woken;
} kg_waiter;

/* Zeroed, it is empty. */
typedef struct {
    pthread_mutex_t lock;
    kg_waiter *first;
} kg_queue;

/* A waiter is woken at once if `first_goes` and nobody of its name is ahead of it. */
void kg_queue_join(kg_queue *queue, kg_waiter *waiter, const char *name, bool first_goes);
/* If `pass_on`, wakes the next of the same name. */
void kg_queue_leave(kg_queue *queue, kg_waiter *waiter, bool pass_on);

/* Waits to be woken, and takes that back for the next wait. False if CLOCK_MONOTONIC reaches
 * `until` first, which may be NULL. */
bool kg_queue_wait(kg_queue *queue, kg_waiter *waiter, const struct timespec *until);
/* Wakes all who wait on a name or on any study; with NULL, everybody. */
void kg_queue_wake(kg_queue *queue, const char *name);

#endif
