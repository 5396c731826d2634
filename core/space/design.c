#include "core/space/design.h"

#include "core/space/patterns.h"

#include <math.h>
#include <string.h>

const char *const kg_design_names[] = {"auto", "lhs", "sobol", NULL};

typedef void pattern(kg_arena *, const kg_region *, kg_random *, size_t, double *);
static pattern *const patterns[] = {
    [KG_DESIGN_AUTO] = kg_latin_hypercube,
    [KG_DESIGN_LHS] = kg_latin_hypercube,
    [KG_DESIGN_SOBOL] = kg_sobol_points,
};

enum {
    MAX_PLAN = 4096,
    MAX_NEIGHBOURS = 1024, /* of the taken points, when a gap is looked for */
    PLAN_CANDIDATES = 4,   /* few, since the plan is made again for each of its asks */
    GAP_CANDIDATES = 24,
    /* In coordinates compared: for finding one gap, and for drawing one coordinate. */
    GAP_WORK = 400000,
    DRAW_WORK = 30,
    CONSTRAINED_DRAW_WORK = 1500,
};
/* Bounds the square of a plan's size times its dimension, the work of matching points to it. */
static const double MATCHING_WORK = 2e9;

/* Points to keep away from. */
typedef struct {
    size_t count;
    const double **points;
} crowd;

typedef struct {
    kg_arena *arena;
    kg_region *region;
    const kg_design *design;
    size_t dimension;
    double *candidate;
} designer;

/* The first points of a pattern, each made valid and distinct when it is first needed. */
typedef struct {
    size_t size;
    double *units;
    crowd ready;
    kg_point_set *set; /* of those that are ready */
} plan;

static double room_around(const designer *d, const crowd *others, const double *unit, double floor)
{
    double room = INFINITY;
    for (size_t i = 0; i < others->count && room > floor; i++)
        room = fmin(room, kg_squared_distance(d->dimension, unit, others->points[i]));
    return room;
}

/* The loneliest of a few random points (Mitchell's best candidate). The loneliest of all would be
 * a corner. */
static bool find_gap(const designer *d, const crowd *others, const kg_point_set *used,
                     size_t most_candidates, kg_random *random, double *unit)
{
    if (!kg_region_find_unused(d->region, used, random, unit))
        return false;
    const size_t draw =
        kg_region_space(d->region)->linear_count ? CONSTRAINED_DRAW_WORK : DRAW_WORK;
    const size_t affordable = GAP_WORK / ((others->count + draw) * d->dimension);
    if (affordable < 2 || others->count == 0)
        return true;
    double most_room = room_around(d, others, unit, 0);
    for (size_t c = 1; c < most_candidates && c < affordable; c++) {
        kg_region_sample(d->region, random, d->candidate);
        const double room = room_around(d, others, d->candidate, most_room);
        if (room > most_room && !kg_point_set_has(used, d->candidate)) {
            most_room = room;
            memcpy(unit, d->candidate, d->dimension * sizeof(double));
        }
    }
    return true;
}

static plan new_plan(const designer *d, size_t size)
{
    const plan p = {.size = size,
                    .units = kg_doubles(d->arena, size * d->dimension),
                    .ready.points = KG_NEW(d->arena, const double *, size),
                    .set = kg_point_set_create(d->arena, d->dimension, size)};
    kg_random random = kg_random_stream(d->design->seed, "design pattern", 0);
    patterns[d->design->kind](d->arena, d->region, &random, size, p.units);
    return p;
}

/* A point that is not valid is drawn anew. Repairing it would line the faces of the region. */
static void prepare(const designer *d, plan *p, size_t count)
{
    while (p->ready.count < count && p->ready.count < p->size) {
        double *unit = &p->units[p->ready.count * d->dimension];
        if (!kg_region_round(d->region, unit) || kg_point_set_has(p->set, unit)) {
            kg_random random = kg_random_stream(d->design->seed, "design plan", p->ready.count);
            if (!find_gap(d, &p->ready, p->set, PLAN_CANDIDATES, &random, unit)) {
                p->size = p->ready.count;
                return;
            }
        }
        kg_point_set_add(p->set, unit);
        p->ready.points[p->ready.count++] = unit;
    }
}

static void strike_nearest(const designer *d, const plan *p, const double *unit, bool *struck)
{
    size_t nearest = p->size;
    double least = INFINITY;
    for (size_t i = 0; i < p->size; i++) {
        const double distance =
            struck[i] ? INFINITY : kg_squared_distance(d->dimension, unit, p->ready.points[i]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (nearest < p->size)
        struck[nearest] = true;
}

static bool took_other_points(const designer *d, const plan *p)
{
    for (size_t t = 0; t < d->design->taken_count; t++)
        if (!kg_point_set_has(p->set, &d->design->taken[t * d->dimension]))
            return true;
    return false;
}

static size_t follow_plan(const designer *d, size_t size, kg_point_set *used, size_t count,
                          double *units)
{
    const kg_design *design = d->design;
    plan p = new_plan(d, size);
    prepare(d, &p, design->taken_count + count);
    if (took_other_points(d, &p) || kg_point_set_count(used) > design->taken_count)
        prepare(d, &p, size);

    bool *struck = KG_NEW(d->arena, bool, size);
    for (size_t i = 0; i < p.ready.count; i++)
        struck[i] = kg_point_set_has(used, p.ready.points[i]);
    for (size_t t = 0; t < design->taken_count; t++)
        if (!kg_point_set_has(p.set, &design->taken[t * d->dimension]))
            strike_nearest(d, &p, &design->taken[t * d->dimension], struck);

    size_t written = 0;
    for (size_t i = 0; i < p.ready.count && written < count; i++) {
        if (struck[i])
            continue;
        double *unit = &units[written++ * d->dimension];
        kg_point_set_add(used, memcpy(unit, p.ready.points[i], d->dimension * sizeof(double)));
    }
    return written;
}

/* Continues units from written up to count. */
static size_t fill_gaps(const designer *d, kg_point_set *used, size_t written, size_t count,
                        double *units)
{
    const kg_design *design = d->design;
    const size_t kept = design->taken_count < MAX_NEIGHBOURS ? design->taken_count : MAX_NEIGHBOURS;
    crowd others = {.points = KG_NEW(d->arena, const double *, kept + count)};
    for (size_t i = 0; i < kept; i++) {
        const size_t from_last = i * design->taken_count / kept;
        others.points[others.count++] =
            &design->taken[(design->taken_count - 1 - from_last) * d->dimension];
    }
    for (size_t i = 0; i < count; i++) {
        double *unit = &units[i * d->dimension];
        if (i >= written) {
            kg_random random =
                kg_random_stream(design->seed, "design gap", design->taken_count + i);
            if (!find_gap(d, &others, used, GAP_CANDIDATES, &random, unit))
                return i;
            kg_point_set_add(used, unit);
        }
        others.points[others.count++] = unit;
    }
    return count;
}

static size_t plan_size(size_t dimension, size_t wanted)
{
    return (size_t)fmin(fmin((double)wanted, MAX_PLAN), sqrt(MATCHING_WORK / (double)dimension));
}

size_t kg_design_bytes(const kg_space *space, size_t size)
{
    const size_t points = plan_size(space->count, size), rows = space->linear_count;
    const size_t improved = points <= KG_MAX_MAXIMIN_COUNT ? points : 0;
    const size_t region =
        (space->count + 2) * (8 * rows + 80) + rows * rows + space->exclusion_count;
    return (region + points * (space->count + 8) + improved * improved) * sizeof(double) +
           (1 << 16);
}

size_t kg_design_next(kg_arena *arena, kg_region *region, const kg_design *design,
                      kg_point_set *used, size_t count, double *units)
{
    kg_mark const mark = kg_arena_mark(arena);
    const size_t dimension = kg_region_space(region)->count;
    const designer d = {arena, region, design, dimension, kg_doubles(arena, dimension)};
    const size_t size = plan_size(dimension, design->size);
    size_t written = design->taken_count < size ? follow_plan(&d, size, used, count, units) : 0;
    written = fill_gaps(&d, used, written, count, units);
    kg_arena_release(arena, mark);
    return written;
}
