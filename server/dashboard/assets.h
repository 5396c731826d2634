/* The page's files, which embed.c compiles into the binary. */
#ifndef KG_SERVER_DASHBOARD_ASSETS_H
#define KG_SERVER_DASHBOARD_ASSETS_H

#include <stddef.h>

typedef struct {
    const char *name; /* below /assets/ */
    const unsigned char *bytes;
    size_t size;
    const char *etag;
} kg_asset;

/* Ends with an entry that has no name. */
extern const kg_asset kg_assets[];

#endif
