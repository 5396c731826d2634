#include "clients/krigctl/stop.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <time.h>

static atomic_int caught;

double kc_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void on_signal(int number)
{
    int none = 0;
    atomic_compare_exchange_strong(&caught, &none, number);
}

void kc_catch_stop(void)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t s = 0; s < sizeof signals / sizeof *signals; s++) {
        struct sigaction before;
        (void)sigaction(signals[s], NULL, &before);
        if (before.sa_handler != SIG_IGN) /* as under nohup */
            (void)sigaction(signals[s], &action, NULL);
    }
}

int kc_stop_signal(void)
{
    return caught;
}

bool kc_sleep(double seconds)
{
    /* A signal wakes only one thread, so each looks for itself. */
    const double end = kc_now() + seconds, tick = 0.1;
    while (!caught && kc_now() < end)
        (void)poll(NULL, 0, (int)ceil(1000 * fmax(0, fmin(end - kc_now(), tick))));
    return !caught;
}
