/* Time, and the signals that ask a worker to stop. */
#ifndef KC_STOP_H
#define KC_STOP_H

#include <stdbool.h>

/* Seconds on a clock that never jumps. */
double kc_now(void);

/* From here on SIGTERM, SIGINT and SIGHUP only set kc_stop_signal. */
void kc_catch_stop(void);
/* The first signal caught, or 0. */
int kc_stop_signal(void);
/* False if a stop cut it short. */
bool kc_sleep(double seconds);

#endif
