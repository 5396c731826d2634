#include "core/space/design.h"

const char *const kg_design_names[] = {"auto", "lhs", "sobol", NULL};

size_t kg_design_next(kg_arena *arena, kg_region *region, const kg_design *design,
                      kg_point_set *used, size_t count, double *units)
{
    (void)arena;
    for (size_t i = 0; i < count; i++) {
        kg_random random = kg_random_stream(design->seed, "design", design->taken_count + i);
        double *unit = &units[i * kg_region_space(region)->count];
        if (!kg_region_find_unused(region, used, &random, unit))
            return i;
        kg_point_set_add(used, unit);
    }
    return count;
}
