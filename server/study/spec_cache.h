/* Decoded specs, shared between requests and bounded in memory. A tag always names the same text,
 * so an entry is never stale. */
#ifndef KG_SERVER_STUDY_SPEC_CACHE_H
#define KG_SERVER_STUDY_SPEC_CACHE_H

#include "api/spec.h"

#include <pthread.h>

enum { KG_SPEC_SLOTS = 1024 };

typedef struct kg_cached_spec kg_cached_spec;

/* Zeroed, it is empty. */
typedef struct {
    pthread_mutex_t lock;
    size_t bytes, hand;
    kg_cached_spec *slots[KG_SPEC_SLOTS];
} kg_spec_cache;

/* A spec stays valid until the scope closes. The first returns NULL if the tag is not cached. */
const kg_spec *kg_spec_cache_find(kg_spec_cache *cache, kg_scope *scope, int64_t tag);
const kg_spec *kg_spec_cache_add(kg_spec_cache *cache, kg_scope *scope, int64_t tag,
                                 const char *text);
void kg_spec_cache_drop(kg_spec_cache *cache, int64_t tag);
void kg_spec_cache_clear(kg_spec_cache *cache);

#endif
