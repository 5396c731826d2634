#include "clients/krigctl/slot.h"

#include "clients/krigctl/commands.h"
#include "clients/krigctl/console.h"
#include "clients/krigctl/outcome.h"
#include "clients/krigctl/process.h"
#include "clients/krigctl/stop.h"
#include "clients/krigctl/summary.h"

#include <math.h>

enum { BEATS_PER_LEASE = 4 };
/* A scheduler signals every process of a job, so a program may exit on it before we have ours. */
static const double signal_lag_seconds = 0.25;
static const double longest_beat_seconds = 30; /* so that a cancelled trial stops soon */

typedef struct {
    kc_crew *crew;
    size_t number;
    kc_link link;
    kg_scope lasting;

    kg_scope scope; /* of one trial */
    const json_t *trial;
    json_int_t id;
    bool finished;
} slot;

static bool renew(slot *self, double lease_seconds)
{
    kg_arena *arena = &self->scope.arena;
    const kg_mark mark = kg_arena_mark(arena); /* a run may take weeks */
    const kc_request heartbeat = {
        .method = "POST",
        .suffix = kg_format(arena, "/trials/%lld/heartbeat", self->id),
        .body = kc_json_body(arena, json_pack("{s:f}", "lease_seconds", lease_seconds)),
        .in_passing = true,
    };
    kg_text reply;
    const bool renewed = kc_call(&self->scope, &self->link, heartbeat, &reply);
    kg_arena_release(arena, mark);
    return renewed;
}

/* Lets the lease run out at once. That frees the budget, and says nothing about the point. */
static void release(slot *self)
{
    const kg_fault fault = self->scope.fault;
    (void)renew(self, 0.001);
    self->scope.fault = fault;
}

/* NULL if the program came to its own end, and otherwise why it has to be ended. */
static const char *supervise(slot *self, kc_process *process)
{
    const double lease = self->crew->lease_seconds;
    for (double next_beat = 0; !kc_stop_signal();) {
        if (kc_process_attend(process) && !kc_stop_signal())
            return NULL;
        if (kc_now() < next_beat)
            continue;
        if (!renew(self, lease) && self->scope.fault.code == KG_FAULT_CANCELLED)
            return "it was cancelled";
        next_beat = kc_now() + fmin(lease / BEATS_PER_LEASE, longest_beat_seconds);
    }
    return "the worker is stopping";
}

static bool count_run(slot *self, bool fruitful)
{
    kc_crew *crew = self->crew;
    if (fruitful)
        crew->fruitless = 0;
    return fruitful || (double)++crew->fruitless < crew->arguments->number[KC_MAX_FAILURES] ||
           KC_FAIL(&self->scope,
                   "%s runs in a row gave no result; check the program, or raise "
                   "--max-failures",
                   crew->arguments->text[KC_MAX_FAILURES]);
}

static bool deliver(slot *self, kg_text record)
{
    kg_scope *scope = &self->scope;
    const json_t *told;
    if (kc_spool_deliver(scope, &self->crew->spool, &self->link, self->id, record, &told)) {
        kc_say("%s", kc_describe_trial(&scope->arena, told));
        const char *status = json_string_value(json_object_get(told, "status"));
        return count_run(self, kg_same_text(status, "completed"));
    }
    /* Somebody else told this trial first, which is no reason to stop. */
    if (scope->fault.code != KG_FAULT_RESULT_CONFLICT)
        return false;
    kc_say("%s", scope->fault.detail);
    return true;
}

static bool report_success(slot *self, kg_text line)
{
    kg_scope *scope = &self->scope;
    kg_text record;
    if (kc_outcome_read(scope, self->crew->spec, self->trial, line.bytes, &record))
        return deliver(self, record);
    (void)KC_FAIL(scope, "the last line of output must hold the results, but %s",
                  scope->fault.detail);
    kc_spool_set_aside(scope, &self->crew->spool, self->id, line);
    return false;
}

static void abandon(slot *self, const char *reason)
{
    kc_say("trial %lld abandoned: %s", self->id, reason);
    release(self);
}

static bool evaluate(slot *self)
{
    kg_arena *arena = &self->scope.arena;
    const kc_crew *crew = self->crew;
    const kc_invocation invocation =
        kc_invocation_make(arena, crew->arguments, crew->spec, self->trial, self->number);
    kc_process process;
    if (!kc_process_start(&self->scope, &invocation, &process))
        return false;
    const char *reason = supervise(self, &process);
    /* What a program prints once it is told to stop is no result, even if it exits with 0. */
    if (reason) {
        kc_process_end(&process);
        abandon(self, reason);
        return true;
    }
    if (process.status == 0)
        return report_success(self, process.output.last_line);
    const char *epitaph = kc_process_epitaph(arena, &process);
    if (kc_sleep(signal_lag_seconds) && !kc_process_was_preempted(&process))
        return deliver(self, kc_outcome_failed(arena, self->trial, epitaph));
    abandon(self, epitaph);
    return count_run(self, false);
}

static bool take_trial(void *context)
{
    slot *self = context;
    kc_crew *crew = self->crew;
    kg_arena *arena = &self->scope.arena;
    const size_t turn = ++crew->asks, most = (size_t)crew->arguments->number[KC_TRIALS];
    self->finished = most && turn > most;
    if (self->finished)
        return true;
    const kc_request ask =
        kc_ask_request(arena, crew->arguments, kg_format(arena, "%s-%zu", crew->key, turn),
                       crew->worker, crew->lease_seconds);
    json_t *answer;
    if (!kc_call_json(&self->scope, &self->link, ask, &answer)) {
        const kg_fault *fault = &self->scope.fault;
        self->finished = kc_study_has_ended(fault) || kc_study_is_busy(fault) || kc_stop_signal();
        return self->finished;
    }
    self->trial = json_array_get(json_object_get(answer, "trials"), 0);
    self->id = json_integer_value(json_object_get(self->trial, "id"));
    if (!kg_same_text(json_string_value(json_object_get(self->trial, "status")), "pending"))
        return true; /* an earlier run with this key saw to it */
    const bool wanted = !crew->halted && !kc_stop_signal();
    const bool sound = !wanted || evaluate(self);
    if (!sound)
        crew->halted = true; /* before the release wakes a slot that waits for the budget */
    if (!wanted || !sound)
        release(self);
    return sound;
}

static void halt(slot *self, const kg_scope *scope)
{
    kc_say("%s", scope->fault.detail);
    self->crew->halted = true;
}

static bool take_trials(void *context)
{
    slot *self = context;
    if (!kc_link_open(&self->lasting, self->crew->arguments->study, INFINITY, &self->link))
        return false;
    while (!self->finished && !self->crew->halted && !kc_stop_signal()) {
        if (!kg_scope_try(&self->scope, take_trial, self))
            halt(self, &self->scope);
        kg_scope_close(&self->scope);
    }
    return true;
}

void kc_slot_run(kc_crew *crew, size_t number)
{
    slot self = {.crew = crew, .number = number};
    if (!kg_scope_try(&self.lasting, take_trials, &self))
        halt(&self, &self.lasting);
    kg_scope_close(&self.lasting);
}
