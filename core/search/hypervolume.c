#include "core/search/hypervolume.h"

#include "core/math/rank.h"
#include "core/math/vector.h"
#include "core/search/dominance.h"

#include <stdbool.h>
#include <string.h>

enum { MOST_BOXES = 1500 };

/* A box's sides are indices of levels: 0 is the floor, 1 the reference, and 2 + i result i. */
typedef struct {
    unsigned lower, upper;
} side;

typedef struct {
    double value, cdf, density;
} shortfall;

struct kg_front {
    size_t objectives, level_count, box_count;
    double *levels;  /* by level, then objective */
    double *lengths; /* alike: the levels on the rulers */
    size_t **orders; /* by objective, the levels from the lowest up */
    side *boxes;     /* by box, then objective */
    shortfall *shortfalls;
    double *widths;
};

static double level_of(const kg_front *front, unsigned level, size_t objective)
{
    return front->levels[level * front->objectives + objective];
}

static bool cuts(const kg_front *front, unsigned level, const side *box)
{
    for (size_t o = 0; o < front->objectives; o++)
        if (level_of(front, level, o) >= level_of(front, box[o].upper, o))
            return false;
    return true;
}

/* Takes what one result dominates out of every box. False if that makes too many. */
static bool carve(kg_front *front, unsigned level)
{
    const size_t objectives = front->objectives, size = objectives * sizeof(side);
    for (size_t b = front->box_count; b--;) {
        side *box = front->boxes + b * objectives;
        if (!cuts(front, level, box))
            continue;
        for (size_t o = 0; o < objectives; o++) {
            if (level_of(front, level, o) <= level_of(front, box[o].lower, o))
                continue;
            if (front->box_count == MOST_BOXES)
                return false;
            side *piece = memcpy(front->boxes + front->box_count++ * objectives, box, size);
            piece[o].upper = box[o].lower = level;
        }
        memmove(box, front->boxes + --front->box_count * objectives, size);
    }
    return true;
}

static bool split(kg_front *front, size_t count, const double *results, const size_t *order,
                  size_t every)
{
    const size_t objectives = front->objectives;
    front->level_count = 2;
    front->box_count = 1;
    for (size_t o = 0; o < objectives; o++)
        front->boxes[o] = (side){0, 1};
    for (size_t i = every / 2; i < count; i += every) {
        memcpy(front->levels + front->level_count * objectives, results + order[i] * objectives,
               objectives * sizeof(double));
        if (!carve(front, (unsigned)front->level_count++))
            return false;
    }
    return true;
}

static void measure_levels(kg_arena *arena, kg_front *front, const kg_ruler *ruler,
                           size_t objective)
{
    double *values = kg_doubles(arena, front->level_count);
    for (unsigned level = 0; level < front->level_count; level++) {
        values[level] = kg_clamp(level_of(front, level, objective), ruler->floor, ruler->reference);
        front->levels[level * front->objectives + objective] = values[level];
        front->lengths[level * front->objectives + objective] =
            ruler->length(ruler->context, values[level]);
    }
    front->orders[objective] = kg_smallest(arena, front->level_count, values, front->level_count);
}

kg_front *kg_front_create(kg_arena *arena, size_t objectives, size_t count, const double *results,
                          const kg_ruler *rulers)
{
    size_t *order = KG_NEW(arena, size_t, count);
    count = kg_nondominated(arena, objectives, count, results, order);
    kg_front *front = KG_NEW(arena, kg_front, 1);
    *front = (kg_front){
        .objectives = objectives,
        .levels = kg_doubles(arena, (count + 2) * objectives),
        .lengths = kg_doubles(arena, (count + 2) * objectives),
        .orders = KG_NEW(arena, size_t *, objectives),
        .boxes = KG_NEW(arena, side, MOST_BOXES * objectives),
        .shortfalls = KG_NEW(arena, shortfall, (count + 2) * objectives),
        .widths = kg_doubles(arena, objectives),
    };
    for (size_t o = 0; o < objectives; o++) {
        front->levels[o] = rulers[o].floor;
        front->levels[objectives + o] = rulers[o].reference;
    }
    for (size_t every = 1; !split(front, count, results, order, every);)
        every += 1 + every / 2;
    for (size_t o = 0; o < objectives; o++)
        measure_levels(arena, front, &rulers[o], o);
    return front;
}

static shortfall shortfall_at(kg_moments y, double level)
{
    const double z = (level - y.mean) / y.sd;
    if (z < -30)
        return (shortfall){0};
    if (z > 8)
        return (shortfall){level - y.mean, 1, 0};
    const double cdf = erfc(-z * M_SQRT1_2) / 2, density = exp(-(z * z + KG_LOG_2PI) / 2);
    return (shortfall){y.sd * (z * cdf + density), cdf, density};
}

/* How far the result is expected to fall short of each level, on a ruler that is taken as straight
 * from one level to the next. */
static void find_shortfalls(kg_front *front, size_t objective, kg_moments y)
{
    size_t below = front->orders[objective][0] * front->objectives + objective;
    shortfall lower = shortfall_at(y, front->levels[below]), sum = {0};
    front->shortfalls[below] = sum;
    for (size_t i = 1; i < front->level_count; i++) {
        const size_t at = front->orders[objective][i] * front->objectives + objective;
        const double step = front->levels[at] - front->levels[below];
        if (step > 0) {
            const shortfall upper = shortfall_at(y, front->levels[at]);
            const double stretch = (front->lengths[at] - front->lengths[below]) / step;
            sum.value += stretch * (upper.value - lower.value);
            sum.cdf += stretch * (upper.cdf - lower.cdf);
            sum.density += stretch * (upper.density - lower.density);
            lower = upper;
        }
        front->shortfalls[at] = sum;
        below = at;
    }
}

double kg_front_log_gain(kg_front *front, const kg_moments *at, kg_score *slopes)
{
    const size_t objectives = front->objectives;
    for (size_t o = 0; o < objectives; o++) {
        slopes[o] = (kg_score){0};
        find_shortfalls(front, o, at[o]);
    }
    double gain = 0;
    for (size_t b = 0; b < front->box_count; b++) {
        const side *box = front->boxes + b * objectives;
        double volume = 1;
        for (size_t o = 0; o < objectives && volume > 0; o++)
            volume *= front->widths[o] = front->shortfalls[box[o].upper * objectives + o].value -
                                         front->shortfalls[box[o].lower * objectives + o].value;
        for (size_t o = 0; o < objectives && volume > 0; o++) {
            const shortfall *upper = &front->shortfalls[box[o].upper * objectives + o];
            const shortfall *lower = &front->shortfalls[box[o].lower * objectives + o];
            slopes[o].d_mean -= volume / front->widths[o] * (upper->cdf - lower->cdf);
            slopes[o].d_sd += volume / front->widths[o] * (upper->density - lower->density);
        }
        gain += volume > 0 ? volume : 0;
    }
    for (size_t o = 0; gain > 0 && o < objectives; o++) {
        slopes[o].d_mean /= gain;
        slopes[o].d_sd /= gain;
    }
    return log(gain);
}
