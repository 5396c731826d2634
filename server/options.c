#include "server/options.h"

#include <getopt.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2, MOST_THREADS = 64 }; /* OpenBLAS has work buffers for no more */

enum { LISTEN, DATABASE, THREADS, TOKEN_FILE, FLAG_COUNT, HELP, VERSION };

static const struct {
    const char *name, *variable, *argument, *fallback, *help;
} flags[FLAG_COUNT] = {
    [LISTEN] = {"listen", "KRIGD_LISTEN", "HOST:PORT", "127.0.0.1:8951",
                "where to listen; port 0 picks a free one"},
    [DATABASE] = {"db", "KRIGD_DB", "FILE", "krigd.db", "the database, made if absent"},
    [THREADS] = {"threads", "KRIGD_THREADS", "N", NULL,
                 "how many cores may compute at once; all by default"},
    [TOKEN_FILE] = {"token-file", "KRIGD_TOKEN_FILE", "FILE", NULL,
                    "holds the bearer token, and is made if absent; or set KRIGD_TOKEN"},
};

static _Noreturn void show_help(void)
{
    (void)puts("Usage: krigd [OPTION]...\n"
               "Serves ask-and-tell optimization over HTTP.\n");
    for (size_t f = 0; f < FLAG_COUNT; f++) {
        (void)printf("  --%s %s, or %s\n        %s", flags[f].name, flags[f].argument,
                     flags[f].variable, flags[f].help);
        (void)(flags[f].fallback ? printf(" (default: %s)\n", flags[f].fallback) : puts(""));
    }
    (void)puts("  --help, --version");
    exit(EXIT_SUCCESS);
}

static _Noreturn void refuse(const char *reason)
{
    (void)fprintf(stderr, "%sTry krigd --help.\n", reason);
    exit(EXIT_USAGE);
}

static const char *from_environment(const char *variable, const char *fallback)
{
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

static size_t parse_threads(const char *text)
{
    cpu_set_t cores;
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    char *end = NULL;
    if (text)
        count = strtol(text, &end, 10);
    if (count < 1 || (end && *end))
        refuse("krigd: --threads takes a whole number of 1 or more.\n");
    return count < MOST_THREADS ? (size_t)count : MOST_THREADS;
}

kg_options kg_options_parse(int argc, char **argv)
{
    const char *values[FLAG_COUNT];
    struct option known[FLAG_COUNT + 3] = {
        [FLAG_COUNT] = {"help", no_argument, NULL, HELP},
        [FLAG_COUNT + 1] = {"version", no_argument, NULL, VERSION},
    };
    for (int f = 0; f < FLAG_COUNT; f++) {
        known[f] = (struct option){flags[f].name, required_argument, NULL, f};
        values[f] = from_environment(flags[f].variable, flags[f].fallback);
    }
    for (int flag; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (flag == HELP || flag == 'h')
            show_help();
        if (flag == VERSION)
            exit(puts("krigd " KG_VERSION) == EOF ? EXIT_FAILURE : EXIT_SUCCESS);
        if (flag >= FLAG_COUNT)
            refuse(""); /* getopt_long has said why */
        values[flag] = optarg;
    }
    if (optind < argc)
        refuse("krigd: only options are taken.\n");
    return (kg_options){.listen = values[LISTEN],
                        .database = values[DATABASE],
                        .token = from_environment("KRIGD_TOKEN", NULL),
                        .token_file = values[TOKEN_FILE],
                        .threads = parse_threads(values[THREADS])};
}
