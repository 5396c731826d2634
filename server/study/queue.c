#include "server/study/queue.h"

#include "api/text.h"

#include <errno.h>

static void wake(kg_waiter *waiter)
{
    waiter->woken = true;
    pthread_cond_signal(&waiter->wake);
}

void kg_queue_join(kg_queue *queue, kg_waiter *waiter, const char *name, bool first_goes)
{
    *waiter = (kg_waiter){.name = name, .wake = PTHREAD_COND_INITIALIZER, .woken = first_goes};
    pthread_mutex_lock(&queue->lock);
    kg_waiter **link = &queue->first;
    for (; *link; link = &(*link)->next)
        waiter->woken = waiter->woken && !kg_same_text((*link)->name, name);
    *link = waiter;
    pthread_mutex_unlock(&queue->lock);
}

void kg_queue_leave(kg_queue *queue, kg_waiter *waiter, bool pass_on)
{
    pthread_mutex_lock(&queue->lock);
    kg_waiter **link = &queue->first;
    while (*link != waiter)
        link = &(*link)->next;
    *link = waiter->next;
    kg_waiter *heir = pass_on ? waiter->next : NULL;
    while (heir && !kg_same_text(heir->name, waiter->name))
        heir = heir->next;
    if (heir)
        wake(heir);
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_destroy(&waiter->wake);
}

bool kg_queue_wait(kg_queue *queue, kg_waiter *waiter, const struct timespec *until)
{
    pthread_mutex_lock(&queue->lock);
    for (int code = 0; !waiter->woken && code != ETIMEDOUT;)
        code = until ? pthread_cond_clockwait(&waiter->wake, &queue->lock, CLOCK_MONOTONIC, until)
                     : pthread_cond_wait(&waiter->wake, &queue->lock);
    const bool woken = waiter->woken;
    waiter->woken = false;
    pthread_mutex_unlock(&queue->lock);
    return woken;
}

void kg_queue_wake(kg_queue *queue, const char *name)
{
    pthread_mutex_lock(&queue->lock);
    for (kg_waiter *waiter = queue->first; waiter; waiter = waiter->next)
        if (!name || !waiter->name || kg_same_text(waiter->name, name))
            wake(waiter);
    pthread_mutex_unlock(&queue->lock);
}
