#include "server/study/marks.h"

#include <math.h>
#include <string.h>

kg_trial_mark kg_ask_mark(kg_arena *arena, const char *key)
{
    return (kg_trial_mark){.key = kg_format(arena, "ask:%s", key)};
}

kg_trial_mark kg_tell_mark(kg_arena *arena, const char *key)
{
    return (kg_trial_mark){.key = kg_format(arena, "tell:%s", key)};
}

static uint64_t hash_pair(uint64_t name, uint64_t value)
{
    return kg_hash_word(name + kg_hash_word(value));
}

kg_trial_mark kg_export_mark(const kg_trial_row *said)
{
    return (kg_trial_mark){.hash =
                               (int64_t)hash_pair((uint64_t)said->id, (uint64_t)said->created_at)};
}

static uint64_t bits_of(double value)
{
    value += 0.0; /* makes -0 equal to 0 */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

int64_t kg_point_hash(const kg_spec *spec, const double *point)
{
    uint64_t sum = 0;
    for (size_t v = 0; v < spec->variables.count; v++) {
        if (isnan(point[v]))
            continue;
        const kg_names *levels = &spec->levels[v].texts;
        sum += hash_pair(spec->variables.hashes[v],
                         levels->count ? levels->hashes[kg_level_of(spec, v, point[v])]
                                       : bits_of(point[v]));
    }
    return (int64_t)(sum | 1);
}

kg_trial_mark kg_outcome_mark(const kg_spec *spec, const kg_trial_row *trial)
{
    uint64_t sum =
        hash_pair((uint64_t)kg_point_hash(spec, trial->point), trial->status == KG_STATUS_FAILED);
    for (size_t o = 0; o < spec->outputs.count; o++)
        if (!isnan(trial->results[o]))
            sum += hash_pair(spec->outputs.hashes[o], bits_of(trial->results[o]));
    return (kg_trial_mark){.hash = (int64_t)sum};
}

int64_t kg_opening(const kg_spec *spec, const kg_trial_row *trial)
{
    bool open = trial->status == KG_STATUS_PENDING || trial->status == KG_STATUS_EXPIRED;
    for (size_t o = 0; trial->status == KG_STATUS_COMPLETED && o < spec->outputs.count; o++)
        open = open || isnan(trial->results[o]);
    return open ? kg_point_hash(spec, trial->point) : 0;
}
