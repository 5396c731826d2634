#include "clients/krigctl/commands.h"
#include "clients/krigctl/console.h"
#include "clients/krigctl/stop.h"
#include "clients/krigctl/work.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#define BIT(flag) (1U << (flag))
#define ASKING (BIT(KC_KEY) | BIT(KC_LEASE) | BIT(KC_WORKER) | BIT(KC_MAX_IDLE))

static const kc_command commands[] = {
    {"create", "STUDY [FILE]",
     "Creates a study from a JSON spec, or confirms one with that spec.\n"
     "Without FILE, it reads standard input.",
     1, 2, 0, kc_create},
    {"work", "STUDY -- PROGRAM [ARGUMENT]...",
     "Runs a program for each trial, until the study ends.\n"
     "{NAME} in an argument, and KRIGD_PARAM_NAME in the environment, is a variable's value.\n"
     "The last line that the program prints holds its results, as JSON or NAME=VALUE pairs.\n"
     "A non-zero exit fails the trial.",
     2, SIZE_MAX, ASKING | BIT(KC_JOBS) | BIT(KC_TRIALS) | BIT(KC_MAX_FAILURES) | BIT(KC_SPOOL),
     kc_work},
    {"status", "[STUDY]", "Shows how far a study has got, or lists them all.", 0, 1, BIT(KC_JSON),
     kc_status},
    {"ask", "STUDY",
     "Prints trials to run, as one line of JSON each.\n"
     "The exit status is 3 if the study has ended.",
     1, 1, ASKING | BIT(KC_COUNT) | BIT(KC_CSV), kc_ask},
    {"tell", "STUDY NAME=VALUE...",
     "Records a result.\n"
     "For example: id=7 drag=231.9 lift=0.497, or: id=7 status=failed.",
     2, SIZE_MAX, BIT(KC_DRY_RUN) | BIT(KC_JSON), kc_tell},
    {"import", "STUDY [FILE]",
     "Records the results in a CSV or JSON file.\n"
     "Those already stored are skipped. Without FILE, it reads standard input.",
     1, 2, BIT(KC_DRY_RUN) | BIT(KC_JSON) | BIT(KC_IGNORE) | BIT(KC_CHARSET) | BIT(KC_DECIMAL),
     kc_import},
    {"export", "STUDY", "Prints every trial as CSV, which import reads back.", 1, 1, 0, kc_export},
    {0},
};

typedef struct {
    int argc;
    char **argv;
    kg_scope scope;
} program;

static bool run(void *context)
{
    program *self = context;
    kg_scope *scope = &self->scope;
    kc_arguments arguments;
    const kc_command *command =
        kc_arguments_parse(&scope->arena, commands, self->argc, self->argv, &arguments);
    kc_link link;
    if (!kc_link_open(scope, arguments.study, arguments.number[KC_PATIENCE], &link) ||
        !command->run(scope, &link, &arguments))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           KC_FAIL(scope, "cannot write the output: %s", strerror(errno));
}

int main(int argc, char **argv)
{
    static program self;
    self.argc = argc;
    self.argv = argv;
    kg_scopes_init();
    (void)curl_global_init(CURL_GLOBAL_DEFAULT);
    const bool done = kg_scope_try(&self.scope, run, &self);
    kg_scope_close(&self.scope);
    if (kc_stop_signal()) {
        /* Dying of the signal tells a shell or a scheduler that the work was cut short. */
        (void)signal(kc_stop_signal(), SIG_DFL);
        (void)raise(kc_stop_signal());
        return 128 + kc_stop_signal(); /* a container's first process ignores it */
    }
    if (done)
        return EXIT_SUCCESS;
    kc_say("%s", self.scope.fault.detail);
    return kc_study_has_ended(&self.scope.fault) ? KC_EXIT_ENDED : EXIT_FAILURE;
}
