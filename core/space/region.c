#include "core/space/region.h"

#include "core/space/variable.h"

#include <math.h>
#include <string.h>

enum { TRIES = 10000 };

struct kg_region {
    const kg_space *space;
    double *fixed, *natural, *anchor;
};

static bool is_valid_once_rounded(kg_region *region, double *unit)
{
    const kg_space *space = region->space;
    for (size_t v = 0; v < space->count; v++)
        if (!isnan(region->fixed[v]))
            unit[v] = kg_variable_to_unit(&space->variables[v], region->fixed[v]);
    kg_region_to_natural(region, unit, region->natural);
    kg_space_to_unit(space, region->natural, unit);
    for (size_t v = 0; v < space->count; v++)
        if (!isnan(region->fixed[v]) && !kg_space_is_active(space, v, region->natural))
            return false;
    return kg_space_admits(space, region->natural);
}

bool kg_region_find_unused(kg_region *region, const kg_point_set *used, kg_random *random,
                           double *unit)
{
    for (size_t attempt = 0; attempt < TRIES; attempt++) {
        for (size_t v = 0; v < region->space->count; v++) {
            const kg_variable *variable = &region->space->variables[v];
            unit[v] = kg_variable_to_unit(
                variable, kg_variable_quantile(variable, kg_random_uniform(random)));
        }
        if (is_valid_once_rounded(region, unit) && !(used && kg_point_set_has(used, unit)))
            return true;
    }
    return false;
}

kg_region *kg_region_create(kg_arena *arena, const kg_space *space, const double *fixed)
{
    kg_region *region = KG_NEW(arena, kg_region, 1);
    *region = (kg_region){space, kg_doubles(arena, space->count), kg_doubles(arena, space->count),
                          kg_doubles(arena, space->count)};
    for (size_t v = 0; v < space->count; v++)
        region->fixed[v] = fixed ? fixed[v] : NAN;
    kg_random random = kg_random_stream(0, "anchor", 0);
    return kg_region_find_unused(region, NULL, &random, region->anchor) ? region : NULL;
}

void kg_region_sample(kg_region *region, kg_random *random, double *unit)
{
    if (!kg_region_find_unused(region, NULL, random, unit))
        memcpy(unit, region->anchor, region->space->count * sizeof *unit);
}

bool kg_region_repair(kg_region *region, kg_random *random, double *unit)
{
    return is_valid_once_rounded(region, unit) || kg_region_find_unused(region, NULL, random, unit);
}

void kg_region_to_natural(const kg_region *region, const double *unit, double *natural)
{
    kg_space_from_unit(region->space, unit, natural);
    for (size_t v = 0; v < region->space->count; v++)
        if (!isnan(region->fixed[v]))
            natural[v] = region->fixed[v];
}

bool kg_region_can_slide(const kg_region *region, const double *unit, size_t variable)
{
    (void)unit;
    const kg_variable *slider = &region->space->variables[variable];
    return isnan(region->fixed[variable]) && slider->type == KG_FLOAT && !slider->when.count;
}

double kg_region_linear_sum(const kg_region *region, size_t linear, const double *unit,
                            double *gradient)
{
    double sum = 0;
    for (size_t v = 0; v < region->space->count; v++) {
        const kg_variable *variable = &region->space->variables[v];
        const double weight = region->space->linears[linear].weights[v];
        sum += weight * kg_variable_amount(variable, kg_variable_unrounded(variable, unit[v]));
        gradient[v] = weight * kg_variable_slope(variable, unit[v]);
    }
    return sum;
}

kg_status kg_space_check(kg_arena *arena, const kg_space *space, kg_error *error)
{
    if (kg_region_create(arena, space, NULL))
        return KG_OK;
    return kg_fail(error, KG_INVALID, "no point meets the linear constraints and exclusions");
}

const kg_space *kg_region_space(const kg_region *region)
{
    return region->space;
}
