/* Calls a handler for the study "s", with no HTTP in between. */
#ifndef KG_TESTS_SERVER_CALLER_H
#define KG_TESTS_SERVER_CALLER_H

#include "server/http/handlers.h"

extern kg_service *service;
extern bool client_has_left;

typedef struct {
    unsigned status;
    kg_fault_code code; /* of a refusal */
} outcome;

outcome call(kg_handler *handler, const char *body);

/* The path of a database in a new folder. */
const char *make_database_folder(void);
/* Returns whether `service` could be opened. */
bool open_service(const char *database);
void close_service(void);
void remove_database(const char *database);
void remove_database_folder(const char *database);

#endif
