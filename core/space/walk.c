/* Branch and bound over the axes in their order. Continuous weighted axes are not branched on, but
 * projected together once the discrete ones have values.
 *
 * A failure blames the axes that had a part in it, by noting the time. An axis that was not blamed
 * since it got its value tries no other (conflict-directed backjumping), so a contradiction among
 * a few variables is not rediscovered for every combination of the rest. */
#include "core/space/walk.h"

#include "core/space/sums.h"
#include "core/space/variable.h"

#include <math.h>
#include <string.h>

enum { QUICK_TRIES_PER_AXIS = 8, QUICK_PROJECTIONS = 4, RESTARTS = 8, NEARBY_EFFORT = 2000 };
static const double FIRST_EFFORT = 4e6, RESTART_EFFORT = 1e6;

typedef enum {
    FOUND,
    DEAD_END,
    OUTSIDE, /* even if steps are ignored, the later axes cannot meet the linear constraints */
} outcome;

struct kg_walker {
    const kg_layout *layout;
    kg_sums *sums;
    kg_stirrer *stirrer;
    double *target, *stirred, *unit; /* scratch points */
    /* The walk under way. */
    const kg_walk *walk;
    double *natural;
    bool thorough; /* projects before each weighted axis, rather than only before the first */
    bool unsure;   /* a projection gave up */
    double effort;
    uint64_t now, *blamed_at, sums_blamed_at, all_blamed_at;
};

kg_walker *kg_walker_create(kg_arena *arena, const kg_layout *layout)
{
    const size_t count = layout->space->count;
    kg_walker *w = KG_NEW(arena, kg_walker, 1);
    *w = (kg_walker){.layout = layout,
                     .sums = kg_sums_create(arena, layout),
                     .stirrer = kg_stirrer_create(arena, layout),
                     .target = kg_doubles(arena, count),
                     .stirred = kg_doubles(arena, count),
                     .unit = kg_doubles(arena, count),
                     .blamed_at = KG_NEW(arena, uint64_t, count)};
    return w;
}

static outcome visit(kg_walker *w, size_t depth);

static void blame(kg_walker *w, const kg_condition *condition)
{
    for (size_t m = 0; m < condition->count; m++)
        w->blamed_at[condition->matches[m].variable] = w->now;
}

static outcome blame_sums(kg_walker *w, outcome failure)
{
    w->sums_blamed_at = w->now;
    return failure;
}

static bool is_blamed(const kg_walker *w, const kg_axis *axis, uint64_t since)
{
    return w->blamed_at[axis->index] >= since || w->all_blamed_at >= since ||
           (axis->sways_sums && w->sums_blamed_at >= since);
}

/* In values tried. */
static double projection_effort(const kg_walker *w)
{
    return (double)(w->layout->rows.rows * w->layout->rows.columns);
}

static kg_verdict relax(kg_walker *w, size_t depth)
{
    const kg_verdict verdict = kg_sums_relax(w->sums, depth);
    w->effort -= projection_effort(w) * (verdict == KG_GAVE_UP ? QUICK_PROJECTIONS * 8 : 1);
    return verdict;
}

static outcome try_value(kg_walker *w, size_t depth, double value)
{
    const kg_axis *axis = &w->layout->axes[depth];
    w->now++;
    w->effort -= 1 + (double)(axis->exclusion_count + w->layout->rows.rows) / 16;
    w->natural[axis->index] = value;
    for (size_t e = 0; e < axis->exclusion_count; e++) {
        if (kg_condition_holds(axis->exclusions[e], w->natural)) {
            blame(w, axis->exclusions[e]);
            return DEAD_END;
        }
    }
    if (depth < w->layout->discrete_end &&
        !kg_sums_put(w->sums, depth, kg_axis_amount(axis, value)))
        return blame_sums(w, DEAD_END);
    return visit(w, depth + 1);
}

/* The natural value to start from. */
static double aim_of(const kg_walker *w, size_t depth)
{
    const kg_axis *axis = &w->layout->axes[depth];
    const double target = w->walk->target[axis->index];
    if (!axis->weighted)
        return target;
    const double aim = kg_sums_aim(w->sums, depth);
    if (aim == kg_axis_amount(axis, target))
        return target;
    return kg_axis_is_listed(axis) ? kg_axis_from_amount(axis, aim)
                                   : kg_clamp(aim, axis->low, axis->high) * axis->scale;
}

/* Only single values of such an axis can be at fault, so one other will do. */
static outcome try_continuum(kg_walker *w, size_t depth)
{
    const kg_axis *axis = &w->layout->axes[depth];
    const uint64_t since = w->now + 1;
    if (try_value(w, depth, kg_axis_round(axis, aim_of(w, depth))) == FOUND)
        return FOUND;
    if (!is_blamed(w, axis, since) || w->effort <= 0)
        return DEAD_END;
    return try_value(w, depth, kg_axis_quantile(axis, kg_random_uniform(w->walk->random)));
}

static kg_interval open_indices(const kg_walker *w, size_t depth)
{
    const kg_axis *axis = &w->layout->axes[depth];
    if (!axis->weighted || kg_axis_is_listed(axis))
        return (kg_interval){0, axis->size - 1};
    const kg_interval room = kg_sums_room(w->sums, depth);
    return (kg_interval){fmax(ceil((room.low - axis->low) / axis->grain), 0),
                         fmin(floor((room.high - axis->low) / axis->grain), axis->size - 1)};
}

/* If the aim is known to be inside the relaxed polytope, which is convex, then beyond a value
 * that is outside there are only more such. */
static outcome try_outwards(kg_walker *w, size_t depth, bool aim_is_inside)
{
    const kg_axis *axis = &w->layout->axes[depth];
    const kg_interval open = open_indices(w, depth);
    const double aim = kg_clamp(kg_axis_position(axis, aim_of(w, depth)), open.low, open.high);
    double down = floor(aim), up = down + 1;
    while (open.low <= open.high && (down >= open.low || up <= open.high) && w->effort > 0) {
        const bool goes_down = up > open.high || (down >= open.low && aim - down < up - aim);
        const uint64_t since = w->now + 1;
        const outcome result = try_value(w, depth, kg_axis_value(axis, goes_down ? down : up));
        if (result == FOUND || !is_blamed(w, axis, since))
            return result;
        const double stride = result == OUTSIDE && aim_is_inside ? INFINITY : 1;
        if (goes_down)
            down -= stride;
        else
            up += stride;
    }
    return axis->weighted ? blame_sums(w, DEAD_END) : DEAD_END;
}

static outcome branch(kg_walker *w, size_t depth)
{
    const kg_axis *axis = &w->layout->axes[depth];
    const bool active = kg_condition_holds(&axis->variable->when, w->natural);
    bool aim_is_inside = false;
    if (axis->weighted && (w->thorough || depth <= w->layout->mentioned_end)) {
        const kg_verdict verdict = relax(w, depth);
        if (verdict == KG_NONE_EXISTS)
            return blame_sums(w, OUTSIDE);
        aim_is_inside = verdict == KG_FOUND && !axis->mentioned && !kg_axis_is_listed(axis);
    }
    outcome result = DEAD_END;
    if (!active)
        result = try_value(w, depth, NAN);
    else if (isinf(axis->size))
        result = try_continuum(w, depth);
    else
        result = try_outwards(w, depth, aim_is_inside);
    if (result == FOUND)
        return FOUND;
    blame(w, &axis->variable->when);
    return DEAD_END;
}

static outcome arrive(kg_walker *w)
{
    if (!w->walk->used)
        return FOUND;
    kg_space_to_unit(w->layout->space, w->natural, w->unit);
    if (!kg_point_set_has(w->walk->used, w->unit))
        return FOUND;
    w->all_blamed_at = w->now;
    return DEAD_END;
}

/* Pruning is generous with rounding, so the sums are checked once more. */
static outcome visit_free_axes(kg_walker *w)
{
    const kg_layout *layout = w->layout;
    if (!kg_space_rules_hold(layout->space, w->natural, KG_SUM_TOLERANCE))
        return blame_sums(w, DEAD_END);
    return layout->weighted_end == layout->space->count ? arrive(w)
                                                        : branch(w, layout->weighted_end);
}

static outcome project_continuous_axes(kg_walker *w)
{
    const kg_layout *layout = w->layout;
    const kg_verdict verdict = relax(w, layout->discrete_end);
    if (verdict == KG_NONE_EXISTS)
        return blame_sums(w, OUTSIDE);
    for (size_t depth = layout->discrete_end; depth < layout->weighted_end; depth++) {
        const kg_axis *axis = &layout->axes[depth];
        const bool active = kg_condition_holds(&axis->variable->when, w->natural);
        w->natural[axis->index] =
            active ? kg_axis_from_amount(axis, kg_sums_aim(w->sums, depth)) : NAN;
    }
    const uint64_t since = ++w->now;
    if (visit_free_axes(w) == FOUND)
        return FOUND;
    w->unsure |= verdict == KG_GAVE_UP;
    if (w->all_blamed_at < since)
        return DEAD_END;
    /* The point is used. Projections favour corners, so there may be others. */
    kg_stir(w->stirrer, layout->discrete_end, w->walk->random, w->natural);
    return visit_free_axes(w);
}

static outcome visit(kg_walker *w, size_t depth)
{
    const kg_layout *layout = w->layout;
    if (depth == layout->mentioned_end)
        kg_sums_settle_activity(w->sums, w->natural);
    if (depth == layout->discrete_end && depth < layout->weighted_end)
        return project_continuous_axes(w);
    if (depth == layout->discrete_end)
        return visit_free_axes(w);
    return depth == layout->space->count ? arrive(w) : branch(w, depth);
}

static kg_verdict run(kg_walker *w, bool thorough, double effort)
{
    w->thorough = thorough;
    w->unsure = false;
    w->effort = effort;
    kg_sums_begin(w->sums, w->walk->target);
    if (visit(w, 0) == FOUND)
        return KG_FOUND;
    return w->effort > 0 && !w->unsure ? KG_NONE_EXISTS : KG_GAVE_UP;
}

kg_verdict kg_walk_near(kg_walker *walker, const kg_walk *walk, double *natural)
{
    const kg_layout *layout = walker->layout;
    walker->walk = walk;
    walker->natural = natural;
    const double quick =
        (double)(QUICK_TRIES_PER_AXIS * layout->space->count + layout->space->exclusion_count) +
        (double)(QUICK_PROJECTIONS + layout->mentioned_end) * projection_effort(walker);
    const kg_verdict verdict = run(walker, false, quick);
    if (verdict != KG_GAVE_UP)
        return verdict;
    /* For a lone row, the spans of the later axes say all that a projection would. */
    return run(walker, layout->rows.rows > 1, quick + walk->effort);
}

kg_verdict kg_walk_anywhere(kg_walker *walker, double *natural)
{
    const kg_layout *layout = walker->layout;
    kg_random random = kg_random_stream(0, "anywhere", 0);
    kg_verdict verdict = KG_GAVE_UP;
    for (size_t start = 0; start <= RESTARTS && verdict == KG_GAVE_UP; start++) {
        for (size_t depth = 0; depth < layout->space->count; depth++) {
            const kg_axis *axis = &layout->axes[depth];
            walker->target[axis->index] =
                kg_axis_quantile(axis, start ? kg_random_uniform(&random) : 0.5);
        }
        const kg_walk walk = {.target = walker->target,
                              .effort = start ? RESTART_EFFORT : FIRST_EFFORT,
                              .random = &random};
        verdict = kg_walk_near(walker, &walk, natural);
    }
    return verdict;
}

void kg_walk_at_random(kg_walker *walker, kg_random *random, double *natural)
{
    const kg_layout *layout = walker->layout;
    const kg_space *space = layout->space;
    double *stirred = memcpy(walker->stirred, natural, space->count * sizeof(double));
    kg_stir(walker->stirrer, layout->mentioned_end, random, stirred);
    for (size_t depth = 0; depth < space->count; depth++) {
        const kg_axis *axis = &layout->axes[depth];
        const bool active = !isnan(stirred[axis->index]);
        if (!active || depth >= layout->weighted_end)
            walker->target[axis->index] = kg_axis_quantile(axis, kg_random_uniform(random));
        else
            walker->target[axis->index] = stirred[axis->index];
    }
    /* This mends what rounding did to the sums. */
    const kg_walk walk = {.target = walker->target, .effort = NEARBY_EFFORT, .random = random};
    if (kg_walk_near(walker, &walk, stirred) == KG_FOUND)
        memcpy(natural, stirred, space->count * sizeof(double));
}
