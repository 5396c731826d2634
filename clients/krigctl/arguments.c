#include "clients/krigctl/arguments.h"

#include "api/number.h"
#include "clients/krigctl/console.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *argument, *fallback, *help;
    double least, most; /* if it takes a number */
    bool whole;
    const char *query; /* the daemon's name for it */
} flag_kind;

static const flag_kind flags[KC_FLAGS] = {
    [KC_JOBS] = {"jobs", "N", "1", "how many trials run at once", 1, 256, true, NULL},
    [KC_TRIALS] = {"trials", "N", NULL, "stop after this many trials", 1, 1e9, true, NULL},
    [KC_COUNT] = {"count", "N", "1", "how many trials", 1, 1000, true, NULL},
    [KC_KEY] = {"key", "TEXT", .help = "the same key gets the same trials again"},
    [KC_LEASE] = {"lease", "SECONDS", NULL, "how long a trial is held without a heartbeat", 0.1,
                  1e9, false, NULL},
    [KC_WORKER] = {"worker", "LABEL", .help = "who runs the trials"},
    [KC_MAX_IDLE] = {"max-idle", "SECONDS", NULL, "how long to wait while no trial is to be had", 0,
                     1e9, false, NULL},
    [KC_MAX_FAILURES] = {"max-failures", "N", "20", "give up after N runs in a row without results",
                         1, 1e9, true, NULL},
    [KC_SPOOL] = {"spool", "FOLDER", ".", .help = "where results wait for the daemon"},
    [KC_JSON] = {"json", .help = "print the daemon's JSON"},
    [KC_CSV] = {"csv", .help = "print a sheet to fill in and import"},
    [KC_DRY_RUN] = {"dry-run", .help = "check, but store nothing", .query = "dry_run"},
    [KC_IGNORE] = {"ignore", "COLUMN", .help = "skip a column; repeatable", .query = "ignore"},
    [KC_CHARSET] = {"charset", "NAME", .help = "the encoding, if not UTF-8", .query = "charset"},
    [KC_DECIMAL] = {"decimal", "MARK", .help = "point or comma, where numbers do not show it",
                    .query = "decimal"},
    [KC_PATIENCE] = {"patience", "SECONDS", "30", "how long to try to reach the daemon", 0, 1e9,
                     false, NULL},
};

static bool takes(const kc_command *command, int flag)
{
    return flag == KC_PATIENCE || (command->flags >> flag & 1);
}

static void show_commands(FILE *out, const kc_command *commands)
{
    (void)fputs("Usage: krigctl COMMAND [OPTION]... STUDY ...\n\n", out);
    for (const kc_command *command = commands; command->name; command++)
        (void)fprintf(out, "  %-8s%.*s\n", command->name, (int)strcspn(command->summary, "\n"),
                      command->summary);
    (void)fputs("\nKRIGD_URL names the daemon (default: http://127.0.0.1:8951), and KRIGD_TOKEN is "
                "its token.\nFor more: krigctl COMMAND --help, or man krigctl.\n",
                out);
}

static _Noreturn void show_help(kg_arena *arena, const kc_command *command)
{
    printf("Usage: krigctl %s [OPTION]... %s\n%s\n\n", command->name, command->operands,
           command->summary);
    for (int f = 0; f < KC_FLAGS; f++) {
        const flag_kind *flag = &flags[f];
        if (takes(command, f))
            printf("  --%-18s%s%s\n",
                   kg_format(arena, "%s %s", flag->name, flag->argument ? flag->argument : ""),
                   flag->help,
                   flag->fallback ? kg_format(arena, " (default: %s)", flag->fallback) : "");
    }
    exit(EXIT_SUCCESS);
}

static _Noreturn void refuse(const kc_command *command)
{
    kc_say("usage: krigctl %s [OPTION]... %s; try --help", command->name, command->operands);
    exit(KC_EXIT_USAGE);
}

static void set_flag(kc_arguments *arguments, int f, const char *text)
{
    const flag_kind *flag = &flags[f];
    arguments->text[f] = text;
    if (flag->query)
        kc_put_field(&arguments->query, flag->query, text);
    if (flag->most == 0)
        return;
    double *number = &arguments->number[f];
    if (kg_number_read(text, KG_MARK_POINT, number) == KG_NUMBER_READ && *number >= flag->least &&
        *number <= flag->most && (!flag->whole || kg_is_whole(*number)))
        return;
    kc_say("--%s takes a %snumber from %s to %s, not \"%s\"", flag->name,
           flag->whole ? "whole " : "", kg_number_text(flag->least).text,
           kg_number_text(flag->most).text, text);
    exit(KC_EXIT_USAGE);
}

static const kc_command *find_command(const kc_command *commands, const char *word)
{
    for (const kc_command *command = commands; command->name; command++)
        if (kg_same_text(word, command->name))
            return command;
    if (kg_same_text(word, "--version"))
        exit(puts("krigctl " KG_VERSION) == EOF ? EXIT_FAILURE : EXIT_SUCCESS);
    const bool asked = kg_word_index((const char *[]){"--help", "-h", "help", NULL}, word) >= 0;
    if (!asked && *word)
        kc_say("\"%s\" is not a command", word);
    show_commands(asked ? stdout : stderr, commands);
    exit(asked ? EXIT_SUCCESS : KC_EXIT_USAGE);
}

const kc_command *kc_arguments_parse(kg_arena *arena, const kc_command *commands, int argc,
                                     char **argv, kc_arguments *arguments)
{
    const kc_command *command = find_command(commands, argc > 1 ? argv[1] : "");
    *arguments = (kc_arguments){.query = {.arena = arena}};
    kg_put(&arguments->query, "");
    struct option known[KC_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int f = 0, count = 1; f < KC_FLAGS; f++) {
        if (flags[f].fallback)
            set_flag(arguments, f, flags[f].fallback);
        if (takes(command, f))
            known[count++] = (struct option){flags[f].name, flags[f].argument != NULL, NULL, f};
    }
    optind = 2;
    for (int flag; (flag = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        if (flag == 'h')
            show_help(arena, command);
        if (flag >= KC_FLAGS)
            refuse(command); /* getopt_long has said why */
        set_flag(arguments, flag, optarg ? optarg : "true");
    }
    const size_t operands = (size_t)(argc - optind);
    if (operands < command->fewest || operands > command->most || (operands && !*argv[optind]))
        refuse(command);
    if (operands) {
        arguments->study = argv[optind];
        arguments->words = argv + optind + 1;
        arguments->count = operands - 1;
    }
    return command;
}
