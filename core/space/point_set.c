/* A hash table that tolerates rounding. Points are filed under the stretch of a skew line on which
 * they project, so a point's equals lie in its own stretch or in the nearer neighbour. */
#include "core/space/region.h"

#include <math.h>
#include <string.h>

static const double TOLERANCE = 1e-12;
/* For each dimension. Far above the tolerance, to cover the projection's own rounding. */
static const double STRETCH_LENGTH = 1e-10;

typedef struct {
    const double *point;
    double stretch;
} entry;

struct kg_point_set {
    kg_arena *arena;
    size_t dimension, count, slot_count;
    double *line;
    entry *slots;
};

kg_point_set *kg_point_set_create(kg_arena *arena, size_t dimension, size_t capacity)
{
    kg_point_set *set = KG_NEW(arena, kg_point_set, 1);
    *set = (kg_point_set){.arena = arena, .dimension = dimension, .slot_count = 2 * capacity + 2};
    set->slots = KG_NEW(arena, entry, set->slot_count);
    set->line = kg_doubles(arena, dimension);
    kg_random random = kg_random_stream(0, "point set", 0);
    for (size_t v = 0; v < dimension; v++)
        set->line[v] = (1 + kg_random_uniform(&random)) / (STRETCH_LENGTH * (double)dimension);
    return set;
}

static double project(const kg_point_set *set, const double *unit)
{
    double position = 0;
    for (size_t v = 0; v < set->dimension; v++)
        position += set->line[v] * unit[v];
    return position;
}

static bool are_equal(const kg_point_set *set, const double *a, const double *b)
{
    for (size_t v = 0; v < set->dimension; v++)
        if (fabs(a[v] - b[v]) > TOLERANCE)
            return false;
    return true;
}

/* The slot with the point's equal, or else the empty one where it belongs. */
static entry *find(const kg_point_set *set, const double *unit, double stretch)
{
    uint64_t bits = 0;
    memcpy(&bits, &(double){stretch + 0.0}, sizeof bits); /* + 0.0 turns -0 into 0 */
    for (size_t i = kg_mix_bits(bits) % set->slot_count;; i = (i + 1) % set->slot_count) {
        entry *slot = &set->slots[i];
        if (!slot->point || (slot->stretch == stretch && are_equal(set, slot->point, unit)))
            return slot;
    }
}

/* The set may be filled between a mark of its arena and the release, so it never allocates. */
void kg_point_set_add(kg_point_set *set, const double *unit)
{
    const double stretch = rint(project(set, unit));
    entry *slot = find(set, unit, stretch);
    if (slot->point)
        return;
    if (++set->count == set->slot_count)
        kg_arena_escape(set->arena);
    *slot = (entry){.point = unit, .stretch = stretch};
}

bool kg_point_set_has(const kg_point_set *set, const double *unit)
{
    const double position = project(set, unit), stretch = rint(position);
    return find(set, unit, stretch)->point ||
           find(set, unit, stretch + copysign(1, position - stretch))->point;
}

size_t kg_point_set_count(const kg_point_set *set)
{
    return set->count;
}
