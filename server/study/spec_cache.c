#include "server/study/spec_cache.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_BYTES = 16 << 20 };

struct kg_cached_spec {
    atomic_size_t users;
    int64_t tag;
    const char *text; /* only while it is decoded */
    kg_scope scope;
    kg_spec spec;
};

static void release(void *resource)
{
    kg_cached_spec *entry = resource;
    if (atomic_fetch_sub(&entry->users, 1) == 1) {
        kg_scope_close(&entry->scope);
        free(entry);
    }
}

static void evict(kg_spec_cache *cache, size_t slot)
{
    if (cache->slots[slot]) {
        cache->bytes -= cache->slots[slot]->scope.arena.held;
        release(cache->slots[slot]);
        cache->slots[slot] = NULL;
    }
}

const kg_spec *kg_spec_cache_find(kg_spec_cache *cache, kg_scope *scope, int64_t tag)
{
    pthread_mutex_lock(&cache->lock);
    kg_cached_spec *entry = cache->slots[(uint64_t)tag % KG_SPEC_SLOTS];
    const bool found = entry && entry->tag == tag;
    if (found)
        atomic_fetch_add(&entry->users, 1);
    pthread_mutex_unlock(&cache->lock);
    if (!found)
        return NULL;
    kg_scope_defer(scope, release, entry);
    return &entry->spec;
}

static bool decode(void *context)
{
    kg_cached_spec *entry = context;
    json_t *json;
    return kg_json_parse(&entry->scope, entry->text, &json) &&
           kg_spec_decode(&entry->scope, json, &entry->spec);
}

const kg_spec *kg_spec_cache_add(kg_spec_cache *cache, kg_scope *scope, int64_t tag,
                                 const char *text)
{
    kg_cached_spec *entry = malloc(sizeof *entry);
    if (!entry)
        kg_arena_escape(&scope->arena);
    *entry = (kg_cached_spec){
        .users = 1, .tag = tag, .text = text ? text : "", .scope.budget = scope->budget};
    kg_scope_defer(scope, release, entry);
    if (!kg_scope_persist(&entry->scope, decode, entry)) {
        const kg_fault *fault = &entry->scope.fault;
        kg_blame(scope, fault->code == KG_FAULT_OVERLOADED ? fault->code : KG_FAULT_INTERNAL, NULL,
                 "the stored spec cannot be read: %s", fault->detail);
        kg_scope_abandon(scope);
    }
    kg_scope_settle(&entry->scope);

    const size_t slot = (uint64_t)tag % KG_SPEC_SLOTS, size = entry->scope.arena.held;
    pthread_mutex_lock(&cache->lock);
    evict(cache, slot);
    while (cache->bytes && cache->bytes + size > MOST_BYTES)
        evict(cache, cache->hand++ % KG_SPEC_SLOTS);
    atomic_fetch_add(&entry->users, 1);
    cache->slots[slot] = entry;
    cache->bytes += size;
    pthread_mutex_unlock(&cache->lock);
    return &entry->spec;
}

void kg_spec_cache_drop(kg_spec_cache *cache, int64_t tag)
{
    const size_t slot = (uint64_t)tag % KG_SPEC_SLOTS;
    pthread_mutex_lock(&cache->lock);
    if (cache->slots[slot] && cache->slots[slot]->tag == tag)
        evict(cache, slot);
    pthread_mutex_unlock(&cache->lock);
}

void kg_spec_cache_clear(kg_spec_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    for (size_t slot = 0; slot < KG_SPEC_SLOTS; slot++)
        evict(cache, slot);
    pthread_mutex_unlock(&cache->lock);
}
