/* One connection and its prepared statements. For server/store alone. */
#ifndef KG_SERVER_STORE_DB_H
#define KG_SERVER_STORE_DB_H

#include "server/store/store.h"

#include <sqlite3.h>
#include <stdint.h>

enum { KG_MOST_STATEMENTS = 48 };

struct kg_db {
    sqlite3 *handle;
    kg_scope *scope; /* of the work that has the connection */
    bool discard;
    int failure; /* the last code that was blamed */
    kg_db *next_idle;
    size_t statement_count;
    struct {
        const char *sql;
        sqlite3_stmt *statement;
    } statements[KG_MOST_STATEMENTS];
};

/* These return SQLite's result code, and do not unwind. */
int kg_db_open(kg_db *db, const char *path, int flags);
int kg_db_command(kg_db *db, const char *sql);
void kg_db_close(kg_db *db);

/* Runs work, and leaves no statement active however it ends. */
bool kg_db_run(kg_db *db, kg_scope *scope, kg_transaction *work, void *context);
/* Makes a result code the scope's fault, and returns false. */
bool kg_db_blame(kg_db *db, kg_scope *scope, int code);
bool kg_db_is_full(int code);

/* A statement in use. Parameters are bound, and columns are read, from left to right. */
typedef struct {
    kg_db *db;
    sqlite3_stmt *statement;
    int parameter, column;
} kg_sql;

/* The text must be a constant: it is prepared once, and known again by its address. */
kg_sql kg_sql_begin(kg_db *db, const char *sql);
/* Moves to the next row, if there is one. */
bool kg_sql_step(kg_sql *sql);

/* A NULL pointer binds NULL. What is bound must last until the statement has run. */
void kg_bind_integer(kg_sql *sql, int64_t value);
void kg_bind_real(kg_sql *sql, double value);
void kg_bind_text(kg_sql *sql, const char *text);
void kg_bind_blob(kg_sql *sql, const void *bytes, size_t size);

/* Texts and blobs are copied into the scope. NULL reads as 0 or NULL. */
int64_t kg_read_integer(kg_sql *sql);
double kg_read_real(kg_sql *sql);
const char *kg_read_text(kg_sql *sql);
const void *kg_read_blob(kg_sql *sql, size_t *size);
/* A blob of exactly `count` doubles: into `values`, which must not be NULL, or into the scope. */
void kg_read_doubles_into(kg_sql *sql, double *values, size_t count);
const double *kg_read_doubles(kg_sql *sql, size_t count);

/* Reads the version of a file's format, which is 0 if it is empty, or refuses the file. */
bool kg_schema_check(kg_db *db, int *version, kg_error *error);
/* Creates or upgrades the tables. */
bool kg_schema_prepare(kg_db *db, kg_error *error);

/* Sets the error, and returns false. */
bool kg_db_refuse(kg_error *error, const char *reason);

#endif
