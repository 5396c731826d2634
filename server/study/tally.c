#include "server/study/tally.h"

#include "api/text.h"

kg_tally kg_tally_make(kg_arena *arena, size_t most)
{
    const size_t size = 2 * most + 1;
    return (kg_tally){size, KG_NEW(arena, kg_tally_entry, size)};
}

static kg_tally_entry *place_of(const kg_tally *tally, int64_t key)
{
    size_t i = kg_hash_word((uint64_t)key) % tally->size;
    while (tally->entries[i].used && tally->entries[i].key != key)
        i = (i + 1) % tally->size;
    return &tally->entries[i];
}

int64_t kg_tally_get(const kg_tally *tally, int64_t key)
{
    return place_of(tally, key)->value;
}

void kg_tally_set(kg_tally *tally, int64_t key, int64_t value)
{
    *place_of(tally, key) = (kg_tally_entry){true, key, value};
}
