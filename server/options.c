#include "server/options.h"

#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2,
    MOST_THREADS = 64, /* OpenBLAS has work buffers for no more */
    LEAST_MEMORY = 64 << 20,
    LEAST_CONNECTIONS = 8,
    LARGEST_COUNT = 1000000,
};

enum {
    LISTEN,
    DATABASE,
    THREADS,
    MEMORY,
    CONNECTIONS,
    TIMEOUT,
    LOG,
    TOKEN_FILE,
    WORKER_TOKEN_FILE,
    READ_TOKEN_FILE,
    CORS_ORIGIN,
    TLS_CERT,
    TLS_KEY,
    FLAG_COUNT,
    HELP,
    VERSION,
};

static const struct {
    const char *name, *variable, *argument, *fallback, *help;
} flags[FLAG_COUNT] = {
    [LISTEN] = {"listen", "KRIGD_LISTEN", "HOST:PORT", "127.0.0.1:8951",
                "where to listen; port 0 picks a free one"},
    [DATABASE] = {"db", "KRIGD_DB", "FILE", "krigd.db", "the database, made if absent"},
    [THREADS] = {"threads", "KRIGD_THREADS", "N", NULL,
                 "how many cores may compute at once; all by default"},
    [MEMORY] = {"memory", "KRIGD_MEMORY", "SIZE", "2G", "for all requests together, in K, M or G"},
    [CONNECTIONS] = {"connections", "KRIGD_CONNECTIONS", "N", "2048", "how many may be open"},
    [TIMEOUT] = {"timeout", "KRIGD_TIMEOUT", "SECONDS", "60", "drops a client that has stalled"},
    [LOG] = {"log", "KRIGD_LOG", "WHICH", "all", "requests to log: all, errors or none"},
    [TOKEN_FILE] = {"token-file", "KRIGD_TOKEN_FILE", "FILE", NULL,
                    "holds the bearer token, and is made if absent; or set KRIGD_TOKEN"},
    [WORKER_TOKEN_FILE] = {"worker-token-file", "KRIGD_WORKER_TOKEN_FILE", "FILE", NULL,
                           "likewise, to ask, tell and read; or set KRIGD_WORKER_TOKEN"},
    [READ_TOKEN_FILE] = {"read-token-file", "KRIGD_READ_TOKEN_FILE", "FILE", NULL,
                         "likewise, only to read; or set KRIGD_READ_TOKEN"},
    [CORS_ORIGIN] = {"cors-origin", "KRIGD_CORS_ORIGIN", "ORIGIN[,ORIGIN]", NULL,
                     "admits the web pages of these sites"},
    [TLS_CERT] = {"tls-cert", "KRIGD_TLS_CERT", "FILE", NULL, "serves HTTPS with this PEM chain"},
    [TLS_KEY] = {"tls-key", "KRIGD_TLS_KEY", "FILE", NULL, "the certificate's private key"},
};

static _Noreturn void show_help(void)
{
    (void)puts("Usage: krigd [OPTION]...\n"
               "   or: krigd backup FILE [--db FILE]\n"
               "Serves ask-and-tell optimization over HTTP, or copies its database.\n");
    for (size_t f = 0; f < FLAG_COUNT; f++) {
        (void)printf("  --%s %s, or %s\n        %s", flags[f].name, flags[f].argument,
                     flags[f].variable, flags[f].help);
        (void)(flags[f].fallback ? printf(" (default: %s)\n", flags[f].fallback) : puts(""));
    }
    (void)puts("  --help, --version");
    exit(EXIT_SUCCESS);
}

static _Noreturn void exit_with_hint(void)
{
    (void)fputs("Try krigd --help.\n", stderr);
    exit(EXIT_USAGE);
}

static _Noreturn void refuse(int flag, const char *reason)
{
    (void)fprintf(stderr, "krigd: --%s %s.\n", flags[flag].name, reason);
    exit_with_hint();
}

static const char *from_environment(const char *variable, const char *fallback)
{
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

static unsigned parse_count(int flag, const char *text, long least)
{
    char *end;
    const long count = strtol(text, &end, 10);
    if (*end || count < least || count > LARGEST_COUNT) {
        char reason[64];
        (void)snprintf(reason, sizeof reason, "takes a whole number from %ld to %d", least,
                       LARGEST_COUNT);
        refuse(flag, reason);
    }
    return (unsigned)count;
}

static size_t parse_threads(const char *text)
{
    cpu_set_t cores;
    size_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
    if (text)
        count = parse_count(THREADS, text, 1);
    return count < MOST_THREADS ? count : MOST_THREADS;
}

static size_t parse_memory(const char *text)
{
    static const char prefixes[] = "KMGT";
    char *unit;
    double bytes = strtod(text, &unit);
    unit += *unit == ' ';
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        bytes = ldexp(bytes, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    unit += *unit == 'B';
    if (*unit || !(bytes >= LEAST_MEMORY && bytes < (double)(SIZE_MAX / 4)))
        refuse(MEMORY, "takes a size of 64M or more, such as 512M or 2G");
    return (size_t)bytes;
}

static kg_log_level parse_log(const char *text)
{
    static const char *const levels[] = {
        [KG_LOG_NONE] = "none", [KG_LOG_ERRORS] = "errors", [KG_LOG_ALL] = "all", NULL};
    const int level = kg_word_index(levels, text);
    if (level < 0)
        refuse(LOG, "takes all, errors or none");
    return (kg_log_level)level;
}

static void read_flags(int argc, char **argv, const char **values)
{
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
            exit_with_hint(); /* getopt_long has said why */
        /* It would take --token for --token-file, and make a file with the secret as its name. */
        if (!kg_starts_with(argv[optind - (optarg == argv[optind - 1] ? 2 : 1)] + strlen("--"),
                            flags[flag].name))
            refuse(flag, "must be written in full");
        values[flag] = optarg;
    }
}

static const char *parse_command(int count, char **words)
{
    if (count == 0)
        return NULL;
    if (count == 2 && strcmp(words[0], "backup") == 0)
        return words[1];
    (void)fputs("krigd: beside options, only \"backup FILE\" is taken.\n", stderr);
    exit_with_hint();
}

static kg_access parse_access(const char *origins)
{
    if (origins && !kg_origins_are_valid(origins))
        refuse(CORS_ORIGIN, "takes origins with no path, such as https://lab.example:8443");
    return (kg_access){.tokens = {[KG_READER] = from_environment("KRIGD_READ_TOKEN", NULL),
                                  [KG_WORKER] = from_environment("KRIGD_WORKER_TOKEN", NULL),
                                  [KG_OWNER] = from_environment("KRIGD_TOKEN", NULL)},
                       .origins = origins};
}

kg_options kg_options_parse(int argc, char **argv)
{
    const char *values[FLAG_COUNT];
    read_flags(argc, argv, values);
    if (!values[TLS_CERT] != !values[TLS_KEY])
        refuse(TLS_CERT, "and --tls-key go together");
    return (kg_options){
        .listen = values[LISTEN],
        .backup = parse_command(argc - optind, argv + optind),
        .token_files = {[KG_READER] = values[READ_TOKEN_FILE],
                        [KG_WORKER] = values[WORKER_TOKEN_FILE],
                        [KG_OWNER] = values[TOKEN_FILE]},
        .certificate_file = values[TLS_CERT],
        .key_file = values[TLS_KEY],
        .service = {values[DATABASE], parse_threads(values[THREADS]), parse_memory(values[MEMORY])},
        .http = {.access = parse_access(values[CORS_ORIGIN]),
                 .connections = parse_count(CONNECTIONS, values[CONNECTIONS], LEAST_CONNECTIONS),
                 .timeout = parse_count(TIMEOUT, values[TIMEOUT], 1),
                 .log = parse_log(values[LOG])},
    };
}
