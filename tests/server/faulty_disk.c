#include "tests/server/faulty_disk.h"

#include "api/text.h"
#include "tests/check_main.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 4 << 20 };

typedef struct {
    sqlite3_io_methods methods; /* first, so that an open file leads here */
    const sqlite3_io_methods *real;
    size_t size; /* of what is on the disk */
    char bytes[LARGEST_FILE];
} platter;

enum { DATABASE, LOG, JOURNAL, FILES };
static const char *const suffixes[FILES] = {"", "-wal", "-journal"};
static platter platters[FILES];

static sqlite3_vfs *real_vfs;
static disk_fault plan;
static size_t operations;

bool disk_has_failed(void)
{
    return plan.at && operations >= plan.at;
}

static bool fails(void)
{
    return ++operations == plan.at || (plan.lasting && disk_has_failed());
}

static void grow(platter *disk, size_t size)
{
    ck_assert_uint_le(size, LARGEST_FILE);
    if (size > disk->size) {
        memset(disk->bytes + disk->size, 0, size - disk->size);
        disk->size = size;
    }
}

static int write_file(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    platter *disk = (platter *)file->pMethods;
    if (fails()) {
        /* As a write that is cut short, which SQLite must not trust either way. */
        (void)disk->real->xWrite(file, bytes, operations == plan.at ? size / 2 : 0, offset);
        return plan.full ? SQLITE_FULL : SQLITE_IOERR;
    }
    if (plan.eager && kg_hash_word(operations + (plan.at << 16)) % 2) {
        grow(disk, (size_t)(offset + size));
        memcpy(disk->bytes + offset, bytes, (size_t)size);
    }
    return disk->real->xWrite(file, bytes, size, offset);
}

static int sync_file(sqlite3_file *file, int flags)
{
    (void)flags;
    platter *disk = (platter *)file->pMethods;
    if (fails())
        return plan.full ? SQLITE_FULL : SQLITE_IOERR_FSYNC;
    sqlite3_int64 size;
    ck_assert_int_eq(disk->real->xFileSize(file, &size), SQLITE_OK);
    disk->size = 0;
    grow(disk, (size_t)size);
    return size ? disk->real->xRead(file, disk->bytes, (int)size, 0) : SQLITE_OK;
}

static platter *platter_of(const char *path)
{
    const char *suffix = strrchr(path, '-');
    for (size_t f = LOG; f < FILES; f++)
        if (kg_same_text(suffix, suffixes[f]))
            return &platters[f];
    return &platters[DATABASE];
}

static int open_file(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *opened)
{
    (void)vfs;
    const int code = real_vfs->xOpen(real_vfs, path, file, flags, opened);
    if (code != SQLITE_OK || !path)
        return code;
    platter *disk = platter_of(path);
    if (!disk->real) {
        disk->real = file->pMethods;
        disk->methods = *disk->real;
        disk->methods.xWrite = write_file;
        disk->methods.xSync = sync_file;
    }
    file->pMethods = &disk->methods;
    return SQLITE_OK;
}

static int delete_file(sqlite3_vfs *vfs, const char *path, int sync_folder)
{
    (void)vfs;
    (void)sync_folder;
    if (plan.lasting && disk_has_failed())
        return SQLITE_IOERR_DELETE;
    platter_of(path)->size = 0;
    return real_vfs->xDelete(real_vfs, path, false);
}

void disk_mount(void)
{
    static sqlite3_vfs vfs;
    real_vfs = sqlite3_vfs_find("unix");
    if (!vfs.zName) {
        vfs = *real_vfs;
        vfs.zName = "faulty";
        vfs.xOpen = open_file;
        vfs.xDelete = delete_file;
        ck_assert_int_eq(sqlite3_vfs_register(&vfs, true), SQLITE_OK);
    }
    for (size_t f = 0; f < FILES; f++)
        platters[f].size = 0;
}

void disk_plan(disk_fault fault)
{
    plan = fault;
    operations = 0;
}

void disk_lose_power(const char *database)
{
    (void)unlink(kg_format(arena, "%s-shm", database));
    for (size_t f = 0; f < FILES; f++) {
        FILE *file = fopen(kg_format(arena, "%s%s", database, suffixes[f]), "wbe");
        ck_assert_ptr_nonnull(file);
        ck_assert_uint_eq(fwrite(platters[f].bytes, 1, platters[f].size, file), platters[f].size);
        ck_assert_int_eq(fclose(file), 0);
    }
}
