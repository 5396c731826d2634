#include "server/store/store.h"

#include "server/store/db.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_READERS = 16 };

typedef struct write_job {
    struct write_job *next;
    kg_scope *scope;
    kg_transaction *work;
    void *context;
    bool succeeded, finished;
    sem_t called; /* when it has finished, or its turn to commit has come */
} write_job;

struct kg_store {
    char *path;
    int lock_file;

    pthread_mutex_t reader_lock;
    pthread_cond_t reader_returned;
    kg_db readers[MOST_READERS]; /* each opened when first needed */
    kg_db *idle;

    pthread_mutex_t write_lock;
    write_job *queue, **queue_end;
    bool committing; /* some thread has the writer */
    kg_db writer;
    _Atomic uint64_t commits, failures;
};

/* On a side file: any close of the database file itself would drop SQLite's own locks. */
static bool lock_out_others(kg_store *store, kg_error *error)
{
    char *lock_path;
    if (asprintf(&lock_path, "%s-lock", store->path) >= 0) {
        store->lock_file = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        free(lock_path);
    }
    if (store->lock_file >= 0 && flock(store->lock_file, LOCK_EX | LOCK_NB) == 0)
        return true;
    return kg_db_refuse(error,
                        errno == EWOULDBLOCK ? "another krigd is using it" : strerror(errno));
}

static bool open_writer(kg_store *store, const char *path, kg_error *error)
{
    const int code = kg_db_open(&store->writer, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    const char *file = code == SQLITE_OK ? sqlite3_db_filename(store->writer.handle, "main") : "";
    /* SQLite's name for the file has its links resolved, so every way to it meets one lock. */
    store->path = *file ? strdup(file) : NULL;
    if (!store->path)
        return kg_db_refuse(error, code == SQLITE_OK ? "it must be a file" : sqlite3_errstr(code));
    return !sqlite3_db_readonly(store->writer.handle, "main") ||
           kg_db_refuse(error, "this user may not write to it");
}

static uint64_t size_of(const kg_store *store, const char *suffix)
{
    char path[PATH_MAX];
    struct stat file;
    (void)snprintf(path, sizeof path, "%s%s", store->path, suffix);
    return stat(path, &file) == 0 ? (uint64_t)file.st_size : 0;
}

static bool claim_file(kg_store *store, kg_error *error)
{
    const bool has_log = size_of(store, "-wal") > 0;
    int version;
    if (kg_schema_check(&store->writer, &version, error) && lock_out_others(store, error))
        return true;
    /* Or closing would fold somebody else's log into the file. */
    (void)sqlite3_db_config(store->writer.handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log, NULL);
    return false;
}

kg_store *kg_store_open(const char *path, kg_error *error)
{
    (void)sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* spares a global lock in every malloc */
    kg_store *store = calloc(1, sizeof *store);
    if (!store) {
        (void)kg_fail(error, KG_NO_MEMORY, "out of memory");
        return NULL;
    }
    store->lock_file = -1;
    store->queue_end = &store->queue;
    pthread_mutex_init(&store->reader_lock, NULL);
    pthread_cond_init(&store->reader_returned, NULL);
    pthread_mutex_init(&store->write_lock, NULL);
    for (size_t r = 0; r < MOST_READERS; r++) {
        store->readers[r].next_idle = store->idle;
        store->idle = &store->readers[r];
    }
    if (open_writer(store, path, error) && claim_file(store, error) &&
        kg_schema_prepare(&store->writer, error))
        return store;
    kg_store_close(store);
    return NULL;
}

void kg_store_close(kg_store *store)
{
    if (!store)
        return;
    for (size_t r = 0; r < MOST_READERS; r++)
        kg_db_close(&store->readers[r]);
    kg_db_close(&store->writer); /* last, as it then folds the log into the file */
    if (store->lock_file >= 0)
        close(store->lock_file);
    free(store->path);
    free(store);
}

kg_store_usage kg_store_measure(kg_store *store)
{
    struct statvfs disk = {0};
    (void)statvfs(store->path, &disk);
    return (kg_store_usage){store->commits, store->failures,
                            size_of(store, "") + size_of(store, "-wal"),
                            (uint64_t)disk.f_bavail * disk.f_frsize};
}

static kg_db *borrow_reader(kg_store *store)
{
    pthread_mutex_lock(&store->reader_lock);
    while (!store->idle)
        pthread_cond_wait(&store->reader_returned, &store->reader_lock);
    kg_db *db = store->idle;
    store->idle = db->next_idle;
    pthread_mutex_unlock(&store->reader_lock);
    return db;
}

static void return_reader(kg_store *store, kg_db *db)
{
    pthread_mutex_lock(&store->reader_lock);
    db->next_idle = store->idle;
    store->idle = db;
    pthread_cond_signal(&store->reader_returned);
    pthread_mutex_unlock(&store->reader_lock);
}

static int begin_reading(const kg_store *store, kg_db *db)
{
    int code = SQLITE_OK;
    if (!db->handle) {
        code = kg_db_open(db, store->path, SQLITE_OPEN_READONLY);
        /* Every commit empties a reader's cache, so a large one would only hold memory. */
        if (code == SQLITE_OK)
            code = sqlite3_exec(db->handle, "PRAGMA cache_size = -256", NULL, NULL, NULL);
    }
    return code == SQLITE_OK ? kg_db_command(db, "BEGIN") : code;
}

bool kg_store_read(kg_store *store, kg_scope *scope, kg_transaction *work, void *context)
{
    kg_db *db = borrow_reader(store);
    const int code = begin_reading(store, db);
    const bool done =
        code == SQLITE_OK ? kg_db_run(db, scope, work, context) : kg_db_blame(db, scope, code);
    if (code != SQLITE_OK || kg_db_command(db, "COMMIT") != SQLITE_OK)
        kg_db_close(db);
    return_reader(store, db);
    return done;
}

/* Runs a job so that undoing it leaves those before it in place. */
static int run_in_savepoint(kg_db *db, write_job *job)
{
    int code = kg_db_command(db, "SAVEPOINT job");
    if (code != SQLITE_OK)
        return code;
    job->succeeded = kg_db_run(db, job->scope, job->work, job->context);
    if (sqlite3_get_autocommit(db->handle)) /* its failure has undone the whole transaction */
        return db->failure != SQLITE_OK ? db->failure : SQLITE_ABORT;
    if (!job->succeeded || db->discard)
        code = kg_db_command(db, "ROLLBACK TO job");
    return code == SQLITE_OK ? kg_db_command(db, "RELEASE job") : code;
}

static void commit_together(kg_store *store, write_job *jobs)
{
    kg_db *db = &store->writer;
    db->failure = SQLITE_OK;
    int code = kg_db_command(db, "BEGIN IMMEDIATE");
    bool keep = true;
    if (code == SQLITE_OK && !jobs->next) {
        jobs->succeeded = kg_db_run(db, jobs->scope, jobs->work, jobs->context);
        keep = jobs->succeeded && !db->discard;
    } else {
        for (write_job *job = jobs; job && code == SQLITE_OK; job = job->next)
            code = run_in_savepoint(db, job);
    }
    if (code == SQLITE_OK && keep)
        code = kg_db_command(db, "COMMIT");
    if (!sqlite3_get_autocommit(db->handle))
        (void)kg_db_command(db, "ROLLBACK");
    /* Even a refusal is void then, as it may rest on an earlier job's changes. */
    for (write_job *job = jobs; job && code != SQLITE_OK; job = job->next)
        job->succeeded = kg_db_blame(db, job->scope, code);
    store->commits += code == SQLITE_OK && keep;
    store->failures += db->failure != SQLITE_OK;
}

/* The caller's job heads the queue. The next group is started before this one is woken, so that
 * the writer is not left idle while the replies go out. */
static void commit_queue(kg_store *store)
{
    pthread_mutex_lock(&store->write_lock);
    write_job *const jobs = store->queue;
    store->queue = NULL;
    store->queue_end = &store->queue;
    pthread_mutex_unlock(&store->write_lock);

    commit_together(store, jobs);

    pthread_mutex_lock(&store->write_lock);
    write_job *const successor = store->queue;
    store->committing = successor != NULL;
    pthread_mutex_unlock(&store->write_lock);
    if (successor)
        sem_post(&successor->called);
    for (write_job *job = jobs->next, *next; job; job = next) {
        next = job->next; /* a job is gone once it is called */
        job->finished = true;
        sem_post(&job->called);
    }
}

/* Whoever finds the writer free commits for all who wait. Those who come while the disk is
 * syncing make up the next group. */
bool kg_store_write(kg_store *store, kg_scope *scope, kg_transaction *work, void *context)
{
    write_job own = {.scope = scope, .work = work, .context = context};
    sem_init(&own.called, 0, 0);
    pthread_mutex_lock(&store->write_lock);
    *store->queue_end = &own;
    store->queue_end = &own.next;
    const bool waits = store->committing;
    store->committing = true;
    pthread_mutex_unlock(&store->write_lock);

    while (waits && sem_wait(&own.called) != 0)
        continue; /* a signal interrupted it */
    if (!own.finished)
        commit_queue(store);
    sem_destroy(&own.called);
    return own.succeeded;
}
