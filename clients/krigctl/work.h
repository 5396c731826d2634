#ifndef KC_WORK_H
#define KC_WORK_H

#include "clients/krigctl/arguments.h"

/* Runs the user's program for one trial after another, in several slots, until the study ends. */
bool kc_work(kg_scope *scope, const kc_link *link, const kc_arguments *arguments);

#endif
