/* The command line, and the KRIGD_* variables that stand in for it. */
#ifndef KG_SERVER_OPTIONS_H
#define KG_SERVER_OPTIONS_H

#include "server/http/http.h"

/* A pointer is NULL for what was not given. */
typedef struct {
    const char *listen;
    const char *backup; /* the file that `krigd backup` is to write */
    const char *token_files[KG_RANKS], *certificate_file, *key_file;
    kg_service_settings service;
    kg_http_settings http; /* as yet without what those files hold */
} kg_options;

/* Exits after --help and --version, and with a message after a mistake. */
kg_options kg_options_parse(int argc, char **argv);

#endif
