/* One run of the user's program, in a process group of its own. What it prints is passed on. */
#ifndef KC_PROCESS_H
#define KC_PROCESS_H

#include "clients/krigctl/invocation.h"

#include <sys/types.h>

typedef struct {
    int pipe; /* -1 once closed */
    FILE *relay;
    kg_text unfinished, last_line; /* the last that is not blank */
} kc_stream;

typedef struct {
    pid_t pid;
    bool ended;
    int status; /* as waitpid gives it */
    kc_stream output, errors;
} kc_process;

bool kc_process_start(kg_scope *scope, const kc_invocation *invocation, kc_process *process);
/* Waits a moment at most. True once the program has ended, and its last lines are final. */
bool kc_process_attend(kc_process *process);
/* Asks the whole group to end, and kills it if it has not after some seconds. */
void kc_process_end(kc_process *process);

/* Whether it was ended from outside, as schedulers do, rather than by a fault of its own. */
bool kc_process_was_preempted(const kc_process *process);
/* How it ended, and the last thing that it said. */
const char *kc_process_epitaph(kg_arena *arena, const kc_process *process);

#endif
