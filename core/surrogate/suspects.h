/* Results that stand out from a process that was fitted to them. */
#ifndef KG_CORE_SURROGATE_SUSPECTS_H
#define KG_CORE_SURROGATE_SUSPECTS_H

#include "core/surrogate/subset.h"

/* As a share of the results' range, a miss that is too small to matter. */
#define KG_LEAST_MISS 0.1

typedef struct {
    size_t row;
    double miss;  /* its result less what the others predict, in warped units */
    bool ignored; /* the process has put it down to noise, and does not pass near it */
} kg_suspect;

typedef struct {
    size_t count;
    kg_suspect *all;
} kg_suspects;

/* Costs one inverse. No rows may have been added to the process. */
kg_suspects kg_find_suspects(kg_arena *arena, const kg_gp *gp);

#endif
