#include "server/store/db.h"

#include "api/text.h"

#include <string.h>

enum { BUSY_MILLISECONDS = 5000 };

int kg_db_open(kg_db *db, const char *path, int flags)
{
    const int code = sqlite3_open_v2(path, &db->handle,
                                     flags | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE, NULL);
    return code == SQLITE_OK ? sqlite3_busy_timeout(db->handle, BUSY_MILLISECONDS) : code;
}

void kg_db_close(kg_db *db)
{
    while (db->statement_count)
        sqlite3_finalize(db->statements[--db->statement_count].statement);
    sqlite3_close(db->handle);
    db->handle = NULL;
}

static int prepare(kg_db *db, const char *sql, sqlite3_stmt **statement)
{
    for (size_t s = 0; s < db->statement_count; s++)
        if (db->statements[s].sql == sql) {
            *statement = db->statements[s].statement;
            sqlite3_reset(*statement);
            return SQLITE_OK;
        }
    if (db->statement_count == KG_MOST_STATEMENTS)
        return SQLITE_INTERNAL;
    const int code =
        sqlite3_prepare_v3(db->handle, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL);
    if (code == SQLITE_OK) {
        db->statements[db->statement_count].sql = sql;
        db->statements[db->statement_count++].statement = *statement;
    }
    return code;
}

int kg_db_command(kg_db *db, const char *sql)
{
    sqlite3_stmt *statement;
    const int code = prepare(db, sql, &statement);
    if (code != SQLITE_OK)
        return code;
    sqlite3_step(statement);
    return sqlite3_reset(statement);
}

/* SQLite reports a spent quota, or a limit on file size, as a write that failed. */
bool kg_db_is_full(int code)
{
    return code == SQLITE_FULL || code == SQLITE_IOERR_WRITE || code == SQLITE_IOERR_SHMSIZE;
}

bool kg_db_blame(kg_db *db, kg_scope *scope, int code)
{
    db->failure = code;
    if (kg_db_is_full(code))
        return KG_REFUSE(scope, KG_FAULT_DISK_FULL, NULL,
                         "the server's disk takes no more, so nothing was stored; make room on it, "
                         "and send this again");
    return KG_REFUSE(scope, KG_FAULT_INTERNAL, NULL, "the database reports: %s (%d)",
                     sqlite3_errstr(code), code);
}

static void require(kg_db *db, int code)
{
    if (code != SQLITE_OK) {
        (void)kg_db_blame(db, db->scope, code);
        kg_scope_abandon(db->scope);
    }
}

typedef struct {
    kg_db *db;
    kg_transaction *work;
    void *context;
} loan;

static bool run_loan(void *context)
{
    const loan *self = context;
    return self->work(self->db, self->context);
}

bool kg_db_run(kg_db *db, kg_scope *scope, kg_transaction *work, void *context)
{
    db->scope = scope;
    db->discard = false;
    const bool done = kg_scope_try(scope, run_loan, &(loan){db, work, context});
    for (size_t s = 0; s < db->statement_count; s++)
        if (sqlite3_stmt_busy(db->statements[s].statement))
            sqlite3_reset(db->statements[s].statement);
    db->scope = NULL;
    return done;
}

void kg_db_discard(kg_db *db)
{
    db->discard = true;
}

kg_sql kg_sql_begin(kg_db *db, const char *sql)
{
    kg_sql begun = {.db = db};
    require(db, prepare(db, sql, &begun.statement));
    return begun;
}

bool kg_sql_step(kg_sql *sql)
{
    const int code = sqlite3_step(sql->statement);
    require(sql->db, code == SQLITE_ROW || code == SQLITE_DONE ? SQLITE_OK : code);
    sql->column = 0;
    return code == SQLITE_ROW;
}

void kg_bind_integer(kg_sql *sql, int64_t value)
{
    require(sql->db, sqlite3_bind_int64(sql->statement, ++sql->parameter, value));
}

void kg_bind_real(kg_sql *sql, double value)
{
    require(sql->db, sqlite3_bind_double(sql->statement, ++sql->parameter, value));
}

void kg_bind_text(kg_sql *sql, const char *text)
{
    require(sql->db, sqlite3_bind_text(sql->statement, ++sql->parameter, text, -1, SQLITE_STATIC));
}

void kg_bind_blob(kg_sql *sql, const void *bytes, size_t size)
{
    require(sql->db,
            sqlite3_bind_blob64(sql->statement, ++sql->parameter, bytes, size, SQLITE_STATIC));
}

int64_t kg_read_integer(kg_sql *sql)
{
    return sqlite3_column_int64(sql->statement, sql->column++);
}

double kg_read_real(kg_sql *sql)
{
    return sqlite3_column_double(sql->statement, sql->column++);
}

static const char *peek(kg_sql *sql, size_t *size)
{
    const char *bytes = sqlite3_column_blob(sql->statement, sql->column);
    *size = (size_t)sqlite3_column_bytes(sql->statement, sql->column++);
    return bytes;
}

const void *kg_read_blob(kg_sql *sql, size_t *size)
{
    const char *bytes = peek(sql, size);
    return bytes ? kg_copy_bytes(&sql->db->scope->arena, bytes, *size) : NULL;
}

const char *kg_read_text(kg_sql *sql)
{
    size_t size;
    return kg_read_blob(sql, &size);
}

void kg_read_doubles_into(kg_sql *sql, double *values, size_t count)
{
    size_t size;
    const char *bytes = peek(sql, &size);
    require(sql->db, size == count * sizeof(double) ? SQLITE_OK : SQLITE_CORRUPT);
    memcpy(values, bytes, size);
}

const double *kg_read_doubles(kg_sql *sql, size_t count)
{
    size_t size;
    const double *values = kg_read_blob(sql, &size);
    require(sql->db, !values || size == count * sizeof(double) ? SQLITE_OK : SQLITE_CORRUPT);
    return values;
}

bool kg_db_refuse(kg_error *error, const char *reason)
{
    (void)kg_fail(error, KG_INVALID, "%s", reason);
    return false;
}
