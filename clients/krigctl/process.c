#include "clients/krigctl/process.h"

#include "clients/krigctl/console.h"
#include "clients/krigctl/stop.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 32 << 20, /* the daemon takes no more */
    CHUNK = 1 << 16,
    MOST_CHUNKS_LEFT = 64, /* in a pipe at exit; a stray child could fill it for ever */
    GRACE_SECONDS = 10,
    SIGNALLED = 128, /* a shell exits with this plus the signal that ended its command */
};

static int spawn(const kc_invocation *invocation, int output, int errors, pid_t *pid)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(pid, invocation->argv[0], &files, &attributes, invocation->argv,
                                   invocation->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/* Returns the end that the program writes to, or -1. */
static int open_stream(kg_arena *arena, FILE *relay, kc_stream *stream)
{
    *stream = (kc_stream){-1, relay, {.arena = arena}, {.arena = arena}};
    kg_put(&stream->unfinished, "");
    kg_put(&stream->last_line, "");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    stream->pipe = ends[0];
    (void)fcntl(stream->pipe, F_SETFL, O_NONBLOCK);
    return ends[1];
}

/* A carriage return ends a line too: progress meters write nothing else. */
static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static void finish_lines(kc_stream *stream)
{
    const char *text = stream->unfinished.bytes;
    size_t size = stream->unfinished.size;
    kc_relay(stream->relay, text, size);
    stream->unfinished.size = 0;
    kg_trim(&text, &size);
    if (size == 0)
        return;
    size_t start = size;
    while (start > 0 && !ends_line(text[start - 1]))
        start--;
    stream->last_line.size = 0;
    kg_put_bytes(&stream->last_line, text + start, size - start);
}

static void close_stream(kc_stream *stream)
{
    if (stream->pipe >= 0)
        close(stream->pipe);
    stream->pipe = -1;
    if (stream->unfinished.size) {
        kg_put_char(&stream->unfinished, '\n');
        finish_lines(stream);
    }
}

/* False if there was nothing to read. */
static bool read_stream(kc_stream *stream)
{
    char chunk[CHUNK];
    const ssize_t got = stream->pipe < 0 ? 0 : read(stream->pipe, chunk, sizeof chunk);
    if (got == 0)
        close_stream(stream);
    if (got <= 0)
        return false;
    size_t finished = (size_t)got;
    while (finished > 0 && !ends_line(chunk[finished - 1]))
        finished--;
    kg_put_bytes(&stream->unfinished, chunk, finished);
    if (finished || stream->unfinished.size > LONGEST_LINE)
        finish_lines(stream);
    kg_put_bytes(&stream->unfinished, chunk + finished, (size_t)got - finished);
    return true;
}

static void drain(kc_stream *stream)
{
    for (int chunks = 0; chunks < MOST_CHUNKS_LEFT && read_stream(stream);)
        chunks++;
    close_stream(stream);
}

bool kc_process_start(kg_scope *scope, const kc_invocation *invocation, kc_process *process)
{
    *process = (kc_process){0};
    const int output = open_stream(&scope->arena, stdout, &process->output);
    const int errors = open_stream(&scope->arena, stderr, &process->errors);
    const int error =
        output < 0 || errors < 0 ? EMFILE : spawn(invocation, output, errors, &process->pid);
    if (output >= 0)
        close(output);
    if (errors >= 0)
        close(errors);
    if (!error)
        return true;
    close_stream(&process->output);
    close_stream(&process->errors);
    return KC_FAIL(scope, "cannot run %s: %s%s", invocation->argv[0], strerror(error),
                   error == ENOEXEC ? "; a script needs a first line such as #!/bin/sh" : "");
}

static bool is_silent(const kc_process *process)
{
    return process->output.pipe < 0 && process->errors.pipe < 0;
}

static void relay(kc_process *process)
{
    struct pollfd pipes[] = {{process->output.pipe, POLLIN, 0}, {process->errors.pipe, POLLIN, 0}};
    (void)poll(pipes, 2, is_silent(process) ? 5 : 100);
    (void)read_stream(&process->output);
    (void)read_stream(&process->errors);
}

/* The pipes say little about the end: the program may close them, or leave them to a child. */
bool kc_process_attend(kc_process *process)
{
    relay(process);
    if (!process->ended && waitpid(process->pid, &process->status, WNOHANG) == process->pid) {
        process->ended = true;
        drain(&process->output);
        drain(&process->errors);
    }
    return process->ended;
}

void kc_process_end(kc_process *process)
{
    if (process->ended)
        return;
    const pid_t group = -process->pid;
    const double deadline = kc_now() + GRACE_SECONDS;
    (void)kill(group, SIGTERM);
    /* A wrapper script dies at once, but the solver under it may want to save its state. */
    while (!is_silent(process) && kc_now() < deadline)
        relay(process);
    do {
        if (kc_now() >= deadline)
            (void)kill(group, SIGKILL);
    } while (!kc_process_attend(process));
}

bool kc_process_was_preempted(const kc_process *process)
{
    const int status = process->status;
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - SIGNALLED;
    return number == SIGTERM || number == SIGKILL || number == SIGINT || number == SIGHUP;
}

const char *kc_process_epitaph(kg_arena *arena, const kc_process *process)
{
    const int status = process->status;
    const char *words =
        (process->errors.last_line.size ? &process->errors : &process->output)->last_line.bytes;
    return kg_format(arena, "%s %d%s%.500s", WIFSIGNALED(status) ? "signal" : "exit status",
                     WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status),
                     *words ? ": " : "", words);
}
