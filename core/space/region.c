#include "core/space/region.h"

#include "core/space/variable.h"
#include "core/space/walk.h"

#include <math.h>
#include <string.h>

enum {
    EXCLUSION_DRAWS = 64, /* from the box, before a point is moved to make it valid */
    INEQUALITY_DRAWS = 8,
    UNUSED_DRAWS = 8,
    REPAIR_EFFORT = 20000,
    SAMPLE_EFFORT = 100000,
    EFFORT_PER_USED_VALUE = 16,
};
static const double UNUSED_EFFORT = 1e7;

struct kg_region {
    const kg_space *space;
    const kg_layout *layout;
    kg_walker *walker;
    bool has_rules; /* linear constraints or exclusions */
    size_t draws;
    double *anchor;           /* a valid natural point */
    double *target, *natural; /* scratch */
};

static const kg_axis *axis_of(const kg_region *region, size_t variable)
{
    return &region->layout->axes[region->layout->depths[variable]];
}

static size_t count_draws(const kg_space *space)
{
    for (size_t r = 0; r < space->linear_count; r++)
        if (space->linears[r].lower == space->linears[r].upper)
            return 1;
    return space->linear_count ? INEQUALITY_DRAWS : EXCLUSION_DRAWS;
}

kg_region *kg_region_create(kg_arena *arena, const kg_space *space, const double *fixed)
{
    const kg_layout *layout = kg_layout_create(arena, space, fixed);
    if (!layout)
        return NULL;
    kg_region *region = KG_NEW(arena, kg_region, 1);
    *region = (kg_region){.space = space,
                          .layout = layout,
                          .walker = kg_walker_create(arena, layout),
                          .has_rules = space->linear_count || space->exclusion_count,
                          .draws = count_draws(space),
                          .anchor = kg_doubles(arena, space->count),
                          .target = kg_doubles(arena, space->count),
                          .natural = kg_zeros(arena, space->count)};
    return kg_walk_anywhere(region->walker, region->anchor) == KG_FOUND ? region : NULL;
}

const kg_space *kg_region_space(const kg_region *region)
{
    return region->space;
}

double kg_region_quantile(const kg_region *region, size_t variable, double share)
{
    const kg_axis *axis = axis_of(region, variable);
    return axis->plain ? share : kg_variable_to_unit(axis->variable, kg_axis_quantile(axis, share));
}

/* Sets the target to a point as it was given, within the bounds. */
static void aim_at(kg_region *region, const double *unit)
{
    for (size_t v = 0; v < region->space->count; v++) {
        const kg_variable *variable = &region->space->variables[v];
        const double natural = kg_variable_unrounded(variable, unit[v]);
        region->target[v] = kg_variable_has_levels(variable)
                                ? kg_variable_round(variable, natural)
                                : kg_clamp(natural, variable->min, variable->max);
    }
}

void kg_region_to_natural(const kg_region *region, const double *unit, double *natural)
{
    for (size_t depth = 0; depth < region->space->count; depth++) {
        const kg_axis *axis = &region->layout->axes[depth];
        const size_t v = axis->index;
        natural[v] = kg_condition_holds(&axis->variable->when, natural)
                         ? kg_axis_round(axis, kg_variable_unrounded(axis->variable, unit[v]))
                         : NAN;
    }
}

bool kg_region_round(kg_region *region, double *unit)
{
    double *natural = region->natural;
    for (size_t depth = 0; depth < region->space->count; depth++) {
        const kg_axis *axis = &region->layout->axes[depth];
        const kg_variable *variable = axis->variable;
        const size_t v = axis->index;
        if (variable->when.count && !kg_condition_holds(&variable->when, natural)) {
            natural[v] = NAN;
            unit[v] = kg_variable_to_unit(variable, NAN);
        } else if (axis->plain) {
            unit[v] = kg_clamp(unit[v], 0, 1);
            natural[v] = axis->weighted ? kg_variable_from_unit(variable, unit[v]) : 0;
        } else {
            natural[v] = kg_axis_round(axis, kg_variable_unrounded(variable, unit[v]));
            unit[v] = kg_variable_to_unit(variable, natural[v]);
        }
    }
    return !region->has_rules || kg_space_rules_hold(region->space, natural, KG_SUM_TOLERANCE);
}

/* From the target to region->natural. */
static bool walk(kg_region *region, const kg_point_set *used, double effort, kg_random *random)
{
    const kg_walk near = {
        .target = region->target, .used = used, .effort = effort, .random = random};
    return kg_walk_near(region->walker, &near, region->natural) == KG_FOUND;
}

bool kg_region_repair(kg_region *region, kg_random *random, double *unit)
{
    if (region->has_rules)
        aim_at(region, unit);
    if (kg_region_round(region, unit))
        return true;
    if (!walk(region, NULL, REPAIR_EFFORT, random))
        return false;
    kg_space_to_unit(region->space, region->natural, unit);
    return true;
}

static void draw_from_box(const kg_region *region, kg_random *random, double *unit)
{
    for (size_t v = 0; v < region->space->count; v++)
        unit[v] = kg_region_quantile(region, v, kg_random_uniform(random));
}

/* Rejection is exact where it works. Elsewhere repair finds the region, but on its faces, and
 * stirring spreads the point from there. */
void kg_region_sample(kg_region *region, kg_random *random, double *unit)
{
    for (size_t draw = 1; draw <= region->draws; draw++) {
        draw_from_box(region, random, unit);
        if (draw == region->draws)
            aim_at(region, unit);
        if (kg_region_round(region, unit))
            return;
    }
    if (!walk(region, NULL, SAMPLE_EFFORT, random))
        memcpy(region->natural, region->anchor, region->space->count * sizeof(double));
    kg_walk_at_random(region->walker, random, region->natural);
    kg_space_to_unit(region->space, region->natural, unit);
}

bool kg_region_find_unused(kg_region *region, const kg_point_set *used, kg_random *random,
                           double *unit)
{
    for (size_t draw = 0; draw < UNUSED_DRAWS; draw++) {
        kg_region_sample(region, random, unit);
        if (!kg_point_set_has(used, unit))
            return true;
    }
    /* Enough to pass every used point, and a great many dead ends. */
    const size_t values = kg_point_set_count(used) * region->space->count;
    const size_t rules = 1 + region->space->exclusion_count +
                         region->layout->rows.rows * region->layout->rows.columns;
    aim_at(region, unit);
    if (!walk(region, used, UNUSED_EFFORT + EFFORT_PER_USED_VALUE * (double)values * (double)rules,
              random))
        return false;
    kg_space_to_unit(region->space, region->natural, unit);
    return true;
}

static bool is_active(const kg_region *region, const double *unit, size_t variable)
{
    const kg_condition *when = &region->space->variables[variable].when;
    for (size_t m = 0; m < when->count; m++) {
        const size_t parent = when->matches[m].variable;
        const kg_axis *axis = axis_of(region, parent);
        const double value =
            kg_axis_round(axis, kg_variable_unrounded(axis->variable, unit[parent]));
        if (!kg_match_holds(&when->matches[m], value))
            return false;
        /* Only the unit form that marks inactivity leaves doubt. */
        if (unit[parent] == kg_variable_to_unit(axis->variable, NAN) &&
            !is_active(region, unit, parent))
            return false;
    }
    return true;
}

bool kg_region_can_slide(const kg_region *region, const double *unit, size_t variable)
{
    const kg_axis *axis = axis_of(region, variable);
    return axis->variable->type != KG_CATEGORICAL && axis->size > 1 && !axis->mentioned &&
           is_active(region, unit, variable);
}

/* An ordinal's amount runs straight from each level to the next. */
static double amount_slope(const kg_variable *variable, double unit)
{
    if (!kg_variable_has_levels(variable))
        return kg_variable_slope(variable, unit);
    if (variable->type == KG_CATEGORICAL || variable->level_count < 2)
        return 0;
    const double gaps = (double)variable->level_count - 1;
    const double below = kg_clamp(floor(unit * gaps), 0, gaps - 1);
    return gaps * (kg_variable_amount(variable, below + 1) - kg_variable_amount(variable, below));
}

double kg_region_linear_sum(const kg_region *region, size_t linear, const double *unit,
                            double *gradient)
{
    double sum = 0;
    for (size_t v = 0; v < region->space->count; v++) {
        const kg_variable *variable = &region->space->variables[v];
        const double weight = region->space->linears[linear].weights[v];
        gradient[v] = 0;
        if (weight == 0 || !is_active(region, unit, v))
            continue;
        sum += weight * kg_variable_amount(variable, kg_variable_unrounded(variable, unit[v]));
        gradient[v] = weight * amount_slope(variable, unit[v]);
    }
    return sum;
}
