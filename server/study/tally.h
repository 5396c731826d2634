/* A map from 64-bit keys to numbers that start at 0, for a known greatest number of keys. */
#ifndef KG_SERVER_STUDY_TALLY_H
#define KG_SERVER_STUDY_TALLY_H

#include "core/math/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool used;
    int64_t key, value;
} kg_tally_entry;

typedef struct {
    size_t size;
    kg_tally_entry *entries;
} kg_tally;

kg_tally kg_tally_make(kg_arena *arena, size_t most);
int64_t kg_tally_get(const kg_tally *tally, int64_t key);
void kg_tally_set(kg_tally *tally, int64_t key, int64_t value);

#endif
