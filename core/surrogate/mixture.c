#include "core/surrogate/mixture.h"

#include "core/gp/holdout.h"
#include "core/math/vector.h"

kg_mixture kg_mixture_of_one(kg_arena *arena, kg_gp *gp)
{
    kg_gp **experts = KG_NEW(arena, kg_gp *, 1);
    experts[0] = gp;
    return (kg_mixture){.data = gp->data, .count = 1, .experts = experts};
}

double kg_expert_offset(const kg_mixture *mixture, size_t expert, size_t member)
{
    return mixture->experts[expert]->warps[member].centre -
           mixture->experts[0]->warps[member].centre;
}

kg_moments kg_blend(size_t count, const double *weights, const kg_moments *beliefs)
{
    double mean = 0, variance = 0;
    for (size_t k = 0; k < count; k++)
        mean += weights[k] * beliefs[k].mean;
    for (size_t k = 0; k < count; k++)
        variance += weights[k] * (kg_square(beliefs[k].sd) + kg_square(beliefs[k].mean - mean));
    return (kg_moments){mean, sqrt(variance)};
}

const kg_moments *kg_mixture_held_out(kg_arena *arena, const kg_mixture *mixture)
{
    if (mixture->held_out)
        return mixture->held_out;
    kg_moments *moments = KG_NEW(arena, kg_moments, mixture->data->row_count);
    kg_leave_one_out(arena, mixture->experts[0], moments);
    return moments;
}
