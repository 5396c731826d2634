#include "server/store/backup.h"

#include "server/store/db.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool open_source(kg_db *source, const char *path, kg_error *error)
{
    /* Not read-only, as only a writer removes the side files of a database that was at rest. */
    if (kg_db_open(source, path, SQLITE_OPEN_READWRITE) != SQLITE_OK)
        return kg_db_refuse(error, access(path, R_OK) == 0 ? sqlite3_errmsg(source->handle)
                                                           : strerror(errno));
    int version;
    return kg_schema_check(source, &version, error) &&
           (version > 0 || kg_db_refuse(error, "it is empty"));
}

/* One read transaction, which holds up no writer. */
static bool copy_into(kg_db *source, const char *path, kg_error *error)
{
    char *sql = sqlite3_mprintf("VACUUM INTO %Q", path);
    const bool copied = sql && sqlite3_exec(source->handle, sql, NULL, NULL, NULL) == SQLITE_OK;
    sqlite3_free(sql);
    return copied || kg_db_refuse(error, sqlite3_errmsg(source->handle));
}

static int stop_unless_ok(void *context, int count, char **values, char **names)
{
    (void)context;
    (void)count;
    (void)names;
    return strcmp(values[0], "ok");
}

static bool check_copy(const char *path, kg_error *error)
{
    kg_db copy = {0};
    const bool sound = kg_db_open(&copy, path, SQLITE_OPEN_READONLY) == SQLITE_OK &&
                       sqlite3_exec(copy.handle, "PRAGMA integrity_check", stop_unless_ok, NULL,
                                    NULL) == SQLITE_OK;
    kg_db_close(&copy);
    return sound || kg_db_refuse(error, "the copy fails SQLite's integrity check");
}

static bool sync_path(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool synced = fsync(file) == 0;
    return close(file) == 0 && synced;
}

static bool publish(const char *draft, const char *target, kg_error *error)
{
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%s", target);
    return (sync_path(draft) && rename(draft, target) == 0 && sync_path(dirname(folder))) ||
           kg_db_refuse(error, strerror(errno));
}

static bool write_copy(kg_db *source, const char *target, kg_error *error)
{
    char draft[PATH_MAX];
    (void)snprintf(draft, sizeof draft, "%s-partial-XXXXXX", target);
    const int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0 || close(file) != 0) {
        (void)kg_fail(error, KG_INVALID, "%s: %s", target, strerror(errno));
        return false;
    }
    if (copy_into(source, draft, error) && check_copy(draft, error) &&
        publish(draft, target, error))
        return true;
    (void)unlink(draft);
    return false;
}

bool kg_backup(const char *database, const char *target, kg_error *error)
{
    if (access(target, F_OK) == 0) {
        (void)kg_fail(error, KG_INVALID, "%s exists, and a backup replaces nothing", target);
        return false;
    }
    kg_db source = {0};
    const bool done = open_source(&source, database, error) && write_copy(&source, target, error);
    kg_db_close(&source);
    return done;
}
