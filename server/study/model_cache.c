#include "server/study/model_cache.h"

#include <stdlib.h>

/* The newest model stays even if it is larger, or a large study would be refitted at every call. */
static const size_t MOST_BYTES = (size_t)128 << 20;

static void release(void *resource)
{
    kg_study_model *entry = resource;
    if (atomic_fetch_sub(&entry->users, 1) == 1) {
        kg_scope_close(&entry->scope);
        free(entry);
    }
}

kg_study_model *kg_study_model_create(kg_scope *scope)
{
    kg_study_model *entry = malloc(sizeof *entry);
    if (!entry)
        kg_arena_escape(&scope->arena);
    *entry = (kg_study_model){.users = 1, .scope.budget = scope->budget};
    kg_scope_defer(scope, release, entry);
    return entry;
}

/* The next three are called with the lock held. */
static size_t place_of(const kg_model_cache *cache, kg_model_key key)
{
    size_t place = 0;
    while (place < cache->count &&
           (cache->entries[place]->key.spec_tag != key.spec_tag ||
            !kg_same_text(cache->entries[place]->key.settings, key.settings)))
        place++;
    return place;
}

static kg_study_model *take_out(kg_model_cache *cache, size_t place)
{
    kg_study_model *entry = cache->entries[place];
    cache->bytes -= entry->scope.arena.held;
    for (cache->count--; place < cache->count; place++)
        cache->entries[place] = cache->entries[place + 1];
    return entry;
}

static void put_first(kg_model_cache *cache, kg_study_model *entry)
{
    for (size_t place = cache->count++; place; place--)
        cache->entries[place] = cache->entries[place - 1];
    cache->entries[0] = entry;
    cache->bytes += entry->scope.arena.held;
}

kg_study_model *kg_model_cache_find(kg_model_cache *cache, kg_scope *scope, kg_model_key key)
{
    pthread_mutex_lock(&cache->lock);
    const size_t place = place_of(cache, key);
    kg_study_model *entry = place < cache->count ? take_out(cache, place) : NULL;
    if (entry) {
        atomic_fetch_add(&entry->users, 1);
        put_first(cache, entry);
    }
    pthread_mutex_unlock(&cache->lock);
    if (entry)
        kg_scope_defer(scope, release, entry);
    return entry;
}

void kg_model_cache_add(kg_model_cache *cache, kg_study_model *entry)
{
    pthread_mutex_lock(&cache->lock);
    const size_t place = place_of(cache, entry->key);
    if (place < cache->count)
        release(take_out(cache, place));
    while (cache->count == KG_MODEL_SLOTS ||
           (cache->count && cache->bytes + entry->scope.arena.held > MOST_BYTES))
        release(take_out(cache, cache->count - 1));
    atomic_fetch_add(&entry->users, 1);
    put_first(cache, entry);
    pthread_mutex_unlock(&cache->lock);
}

void kg_model_cache_clear(kg_model_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    while (cache->count)
        release(take_out(cache, cache->count - 1));
    pthread_mutex_unlock(&cache->lock);
}
