#include "server/store/db.h"

#include <stdio.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "blobs hold little-endian doubles");

enum { APPLICATION_ID = 0x4B524947 }; /* "KRIG" */

/* The file's user_version is the number of these that have been applied. One that has been released
 * never changes, and each has a database of its making in tests/blackbox/formats. */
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

/* In one transaction, so that a failed upgrade leaves a file which the older krigd still opens. */
static bool migrate(sqlite3 *handle, int version)
{
    if (version == VERSION)
        return true;
    char stamp[128];
    (void)snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                   APPLICATION_ID, VERSION);
    bool done = execute(handle, "BEGIN IMMEDIATE");
    while (done && version < VERSION)
        done = execute(handle, migrations[version++]);
    return done && execute(handle, stamp) && execute(handle, "COMMIT");
}

bool kg_schema_check(kg_db *db, int *version, kg_error *error)
{
    identity file = {0};
    const int code = read_identity(db->handle, &file);
    if (code != SQLITE_OK)
        return kg_db_refuse(error,
                            kg_db_is_full(code) ? "its disk is full" : sqlite3_errmsg(db->handle));
    const bool empty = !file.tables && !file.application && !file.version;
    if (!empty && (file.application != APPLICATION_ID || file.version < 1))
        return kg_db_refuse(error, "it is the database of another program");
    if (file.version > VERSION)
        return kg_db_refuse(error, "it was written by a newer version of krigd");
    *version = file.version;
    return true;
}

/* On a full disk the daemon must still start, to serve reads. */
static bool execute_if_room(sqlite3 *handle, const char *sql)
{
    return execute(handle, sql) || kg_db_is_full(sqlite3_extended_errcode(handle));
}

bool kg_schema_prepare(kg_db *db, kg_error *error)
{
    static const char settings[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                   "PRAGMA journal_size_limit = 8388608;"
                                   "PRAGMA secure_delete = FAST; PRAGMA cache_size = -8000;"
                                   "PRAGMA temp_store = MEMORY";
    /* A daemon that was killed may have written a commit and not synced it. Its client will send
     * the request again, and be told that it is stored, with no write of its own to sync. */
    static const char sync[] = "PRAGMA wal_checkpoint";
    /* Deadlines are in seconds since the daemon started, so this renews every lease. One that is
     * not renewed only lasts longer. */
    static const char renew[] =
        "UPDATE trials INDEXED BY leases SET deadline = lease_seconds WHERE deadline > 0";
    sqlite3 *handle = db->handle;
    int version = 0;
    if (!kg_schema_check(db, &version, error))
        return false;
    return (execute(handle, settings) && execute_if_room(handle, sync) &&
            migrate(handle, version) && execute_if_room(handle, renew)) ||
           kg_db_refuse(error, sqlite3_errmsg(handle));
}
