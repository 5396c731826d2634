#include "server/store/db.h"

#include "api/text.h"

#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blobs hold little-endian doubles");

enum { APPLICATION_ID = 0x4B524947 }; /* "KRIG" */

/* The file's user_version is the number of these that have been applied. */
static const char *const migrations[] = {
    /* One row: the revision of the list of studies. */
    "CREATE TABLE catalog (revision INTEGER NOT NULL) STRICT;"
    "INSERT INTO catalog VALUES (0);"

    /* A deleted study keeps its row, so that ids and revisions go on from it under that name. */
    "CREATE TABLE studies ("
    "  number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
    "  state INTEGER NOT NULL DEFAULT 0, revision INTEGER NOT NULL DEFAULT 0,"
    "  last_id INTEGER NOT NULL DEFAULT 0, spec_tag INTEGER,"
    "  pending INTEGER, completed INTEGER, failed INTEGER, expired INTEGER, cancelled INTEGER,"
    "  best_id INTEGER, best_score REAL, best TEXT, created_at INTEGER, last_tell_at INTEGER,"
    "  search_state BLOB"
    ") STRICT;"

    /* Apart from the study's row, which every tell rewrites, as a spec can be large. */
    "CREATE TABLE specs ("
    "  study INTEGER PRIMARY KEY, current TEXT NOT NULL, original TEXT NOT NULL"
    ") STRICT;"

    /* slot is study * 2^32 + id, which keeps a study's trials together and in order. The blobs
     * are doubles in the order of the current spec, so an ask parses nothing. */
    "CREATE TABLE trials ("
    "  slot INTEGER PRIMARY KEY, study INTEGER NOT NULL, status INTEGER NOT NULL,"
    "  point BLOB NOT NULL, results BLOB NOT NULL, errors BLOB, gradients BLOB,"
    "  revision INTEGER NOT NULL, origin INTEGER NOT NULL,"
    "  created_at INTEGER NOT NULL, completed_at INTEGER NOT NULL,"
    "  lease_seconds REAL NOT NULL, deadline REAL NOT NULL, opening INTEGER NOT NULL,"
    "  worker TEXT, key TEXT, asked BLOB, predicted BLOB, note TEXT, extra TEXT, history TEXT"
    ") STRICT;"
    "CREATE INDEX changes ON trials (study, revision);"
    "CREATE INDEX leases ON trials (deadline) WHERE deadline > 0;"
    "CREATE INDEX openings ON trials (study, opening, revision) WHERE opening != 0;"

    /* Everything by which a repeat can name a trial: keys, and hashes of what was told. */
    "CREATE TABLE marks ("
    "  study INTEGER NOT NULL, mark ANY NOT NULL, id INTEGER NOT NULL,"
    "  PRIMARY KEY (study, mark, id)"
    ") STRICT, WITHOUT ROWID;",
};

enum { VERSION = sizeof migrations / sizeof *migrations };

typedef struct {
    int application, version, tables;
} identity;

static int read_identity(sqlite3 *handle, identity *file)
{
    sqlite3_stmt *statement;
    const int code = sqlite3_prepare_v2(handle,
                                        "SELECT application_id, user_version,"
                                        "  (SELECT count(*) FROM sqlite_schema)"
                                        " FROM pragma_application_id, pragma_user_version",
                                        -1, &statement, NULL);
    if (code != SQLITE_OK)
        return code;
    if (sqlite3_step(statement) == SQLITE_ROW)
        *file = (identity){sqlite3_column_int(statement, 0), sqlite3_column_int(statement, 1),
                           sqlite3_column_int(statement, 2)};
    return sqlite3_finalize(statement);
}

static bool execute(sqlite3 *handle, const char *sql)
{
    return sqlite3_exec(handle, sql, NULL, NULL, NULL) == SQLITE_OK;
}

static bool migrate(sqlite3 *handle, int version)
{
    for (; version < VERSION; version++) {
        char stamp[128];
        (void)snprintf(stamp, sizeof stamp,
                       "PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                       APPLICATION_ID, version + 1);
        if (!execute(handle, "BEGIN IMMEDIATE") || !execute(handle, migrations[version]) ||
            !execute(handle, stamp))
            return false;
    }
    return true;
}

static bool refuse(kg_error *error, const char *reason)
{
    (void)kg_fail(error, KG_INVALID, "%s", reason);
    return false;
}

bool kg_schema_prepare(kg_db *db, kg_error *error)
{
    static const char settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                   "PRAGMA journal_size_limit = 8388608;"
                                   "PRAGMA secure_delete = FAST; PRAGMA cache_size = -8000;"
                                   "PRAGMA temp_store = MEMORY";
    /* Deadlines are in seconds since the daemon started, so this renews every lease. */
    static const char renew[] =
        "UPDATE trials INDEXED BY leases SET deadline = lease_seconds WHERE deadline > 0";
    identity file = {0};
    if (read_identity(db->handle, &file) != SQLITE_OK)
        return refuse(error, sqlite3_errmsg(db->handle));
    if (file.tables > 0 && file.application != APPLICATION_ID)
        return refuse(error, "it is the database of another program");
    if (file.version > VERSION)
        return refuse(error, "it was written by a newer version of krigd");
    return (execute(db->handle, settings) && migrate(db->handle, file.tables ? file.version : 0) &&
            execute(db->handle, renew)) ||
           refuse(error, sqlite3_errmsg(db->handle));
}
