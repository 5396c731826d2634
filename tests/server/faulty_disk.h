/* A SQLite VFS that fails when told to, and knows which writes a power cut would undo. */
#ifndef KG_TESTS_SERVER_FAULTY_DISK_H
#define KG_TESTS_SERVER_FAULTY_DISK_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t at;    /* the first write or sync to fail, counted from 1; 0 for none */
    bool lasting; /* all after it fail too */
    bool full;    /* for lack of room */
    bool eager;   /* half of the writes reach the disk before any sync, in no order */
} disk_fault;

/* Makes it the default VFS, with nothing on it. */
void disk_mount(void);
void disk_plan(disk_fault fault);
bool disk_has_failed(void);

/* Leaves only what has reached the disk in the files of a database, which must be closed. */
void disk_lose_power(const char *database);

#endif
