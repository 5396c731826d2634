#include "core/search/replicates.h"

#include <math.h>
#include <string.h>

static bool noise_is_told(const kg_evidence *evidence)
{
    for (size_t o = 0; o < evidence->problem->output_count; o++) {
        const kg_optional *noise = &evidence->problem->outputs[o].model.noise_variance;
        if (noise->given && noise->value > 0)
            return true;
        for (const kg_trial *trial = evidence->trials; trial < evidence->trials + evidence->count;
             trial++)
            if (trial->outcome == KG_COMPLETED && trial->errors && trial->errors[o] > 0)
                return true;
    }
    return false;
}

static bool disagree(const kg_evidence *evidence, size_t a, size_t b)
{
    if (kg_unit_distance2(&evidence->problem->space, kg_unit_of(evidence, a),
                          kg_unit_of(evidence, b)) > 0)
        return false;
    for (size_t o = 0; o < evidence->problem->output_count; o++)
        if (islessgreater(kg_result_of(evidence, a, o), kg_result_of(evidence, b, o)))
            return true;
    return false;
}

/* Each trial is compared with the last one whose point had the same hash. */
static bool replicates_disagree(kg_arena *arena, const kg_evidence *evidence)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t size = 2 * evidence->count + 1;
    size_t *slots = KG_NEW(arena, size_t, size); /* a trial's index plus 1 */
    uint64_t *hashes = KG_NEW(arena, uint64_t, evidence->count);
    bool found = false;
    for (size_t t = 0; t < evidence->count && !found; t++) {
        if (evidence->outcomes[t] != KG_COMPLETED)
            continue;
        for (size_t v = 0; v < evidence->problem->space.count; v++) {
            uint64_t bits;
            memcpy(&bits, kg_unit_of(evidence, t) + v, sizeof bits);
            hashes[t] = kg_mix_bits(hashes[t] + bits);
        }
        size_t slot = hashes[t] % size;
        while (slots[slot] && hashes[slots[slot] - 1] != hashes[t])
            slot = (slot + 1) % size;
        found = slots[slot] && disagree(evidence, slots[slot] - 1, t);
        slots[slot] = t + 1;
    }
    kg_arena_release(arena, mark);
    return found;
}

const kg_point_set *kg_unrepeatable_points(kg_arena *arena, const kg_evidence *evidence)
{
    if (!noise_is_told(evidence) && !replicates_disagree(arena, evidence))
        return NULL;
    kg_point_set *failed =
        kg_point_set_create(arena, evidence->problem->space.count, evidence->failed_count);
    for (size_t t = 0; t < evidence->count; t++)
        if (evidence->outcomes[t] == KG_FAILED)
            kg_point_set_add(failed, kg_unit_of(evidence, t));
    return failed;
}
