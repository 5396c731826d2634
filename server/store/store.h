/* The database file, and transactions on it. A write that has returned true is on disk.
 *
 * One connection writes, and readers have their own, so neither waits for the other. Inside a
 * transaction, a failure of SQLite abandons the scope as a lack of memory does. So the functions
 * of studies.h and trials.h have no errors to return. */
#ifndef KG_SERVER_STORE_STORE_H
#define KG_SERVER_STORE_STORE_H

#include "api/scope.h"

#include <stdint.h>

typedef struct kg_store kg_store;
typedef struct kg_db kg_db; /* a connection, lent for one transaction */

typedef bool kg_transaction(kg_db *db, void *context);

/* Refuses a file that another daemon has open, or that is not a database of this version or
 * an earlier one, and leaves it untouched. */
kg_store *kg_store_open(const char *path, kg_error *error);
void kg_store_close(kg_store *store);

bool kg_store_read(kg_store *store, kg_scope *scope, kg_transaction *work, void *context);
/* Changes nothing if work returns false. Concurrent writes share one commit, so work may run on
 * another writer's thread while this one waits. */
bool kg_store_write(kg_store *store, kg_scope *scope, kg_transaction *work, void *context);

typedef struct {
    uint64_t commits, failures; /* of writes, so far */
    uint64_t size, free;        /* bytes, of the files and on their disk */
} kg_store_usage;
kg_store_usage kg_store_measure(kg_store *store);

/* Has the write rolled back even if it succeeds. */
void kg_db_discard(kg_db *db);

#endif
