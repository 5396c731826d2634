/* krigctl's own command line. */
#ifndef KC_ARGUMENTS_H
#define KC_ARGUMENTS_H

#include "clients/krigctl/link.h"

enum { KC_EXIT_USAGE = 2, KC_EXIT_ENDED = 3 };

typedef enum {
    KC_JOBS,
    KC_TRIALS,
    KC_COUNT,
    KC_KEY,
    KC_LEASE,
    KC_WORKER,
    KC_MAX_IDLE,
    KC_MAX_FAILURES,
    KC_SPOOL,
    KC_JSON,
    KC_CSV,
    KC_DRY_RUN,
    KC_IGNORE,
    KC_CHARSET,
    KC_DECIMAL,
    KC_PATIENCE,
    KC_FLAGS,
} kc_flag;

typedef struct {
    const char *study;
    size_t count;
    char **words;               /* the operands after the study */
    const char *text[KC_FLAGS]; /* NULL where a flag is absent and has no default */
    double number[KC_FLAGS];    /* 0 there */
    kg_text query;              /* the flags that the daemon takes as they are */
} kc_arguments;

typedef struct {
    const char *name, *operands, *summary;
    size_t fewest, most; /* operands, the study included */
    unsigned flags;      /* a bit for each that it takes */
    bool (*run)(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);
} kc_command;

/* Exits after --help, --version or a mistake. The commands end in one without a name. */
const kc_command *kc_arguments_parse(kg_arena *arena, const kc_command *commands, int argc,
                                     char **argv, kc_arguments *arguments);

#endif
