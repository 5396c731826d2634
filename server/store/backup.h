/* A copy of the database, taken while a daemon may be writing to it. */
#ifndef KG_SERVER_STORE_BACKUP_H
#define KG_SERVER_STORE_BACKUP_H

#include "core/error.h"

#include <stdbool.h>

/* The target must not exist. It appears only once it is whole, checked and on disk. */
bool kg_backup(const char *database, const char *target, kg_error *error);

#endif
