/* The command line, and the KRIGD_* variables that stand in for it. */
#ifndef KG_SERVER_OPTIONS_H
#define KG_SERVER_OPTIONS_H

#include <stddef.h>

typedef struct {
    const char *listen, *database;
    const char *token, *token_file; /* or NULL */
    size_t threads;
} kg_options;

/* Exits after --help and --version, and with a message after a mistake. */
kg_options kg_options_parse(int argc, char **argv);

#endif
