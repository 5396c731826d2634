#include "core/surrogate/surrogate.h"

#include "core/gp/fit.h"
#include "core/math/vector.h"

#include <float.h>

kg_surrogate *kg_surrogate_create(kg_arena *arena, const kg_dataset *data, const kg_choice *choice,
                                  size_t spare)
{
    kg_gp *gp = kg_gp_create(arena, data, &choice->form, spare);
    if (!kg_gp_apply(arena, gp, choice->theta))
        return NULL;
    return kg_surrogate_member(arena, &(kg_surrogate){gp, kg_posterior_create(arena, gp), 0}, 0);
}

kg_surrogate *kg_surrogate_member(kg_arena *arena, const kg_surrogate *surrogate, size_t member)
{
    kg_surrogate *view = KG_NEW(arena, kg_surrogate, 1);
    *view = *surrogate;
    view->member = member;
    return view;
}

void kg_surrogate_batch(kg_surrogate *surrogate, size_t count, const double *points,
                        kg_moments *moments)
{
    kg_posterior_batch(surrogate->posterior, surrogate->member, count, points, moments);
}

kg_moments kg_surrogate_at(kg_surrogate *surrogate, const double *point, double *d_mean,
                           double *d_sd)
{
    return kg_posterior_at(surrogate->posterior, surrogate->member, point, d_mean, d_sd);
}

void kg_surrogate_observe(kg_surrogate *surrogate, const double *point, double value)
{
    (void)kg_gp_observe(surrogate->gp, surrogate->posterior, surrogate->member, point, value);
}

double kg_surrogate_noise(const kg_surrogate *surrogate, const double *point)
{
    const kg_gp *gp = surrogate->gp;
    const size_t task = kg_task_of(&gp->features, surrogate->member, point);
    return sqrt(
        gp->signal *
        kg_gp_task_noise(
            gp, task,
            kg_posterior_at(surrogate->posterior, surrogate->member, point, NULL, NULL).mean));
}

kg_member kg_surrogate_range(const kg_surrogate *surrogate)
{
    return surrogate->gp->data->members[surrogate->member];
}

double kg_surrogate_from_user(const kg_surrogate *surrogate, double result)
{
    return kg_warp_apply(&surrogate->gp->warps[surrogate->member], result).value;
}

double kg_surrogate_to_user(const kg_surrogate *surrogate, double value)
{
    const double result = kg_warp_invert(&surrogate->gp->warps[surrogate->member], value);
    return kg_clamp(result, -DBL_MAX, DBL_MAX);
}

/* Under a warp the belief is skewed, and its true mean can be ruled by a far tail that no data
 * support. So this gives its median, and the deviation of a Gaussian as wide. Without a warp
 * those are the mean and the deviation. */
kg_estimate kg_surrogate_estimate(const kg_surrogate *surrogate, kg_moments moments)
{
    const double above = kg_surrogate_to_user(surrogate, moments.mean + moments.sd);
    const double below = kg_surrogate_to_user(surrogate, moments.mean - moments.sd);
    return (kg_estimate){
        .mean = kg_surrogate_to_user(surrogate, moments.mean),
        .std = above / 2 - below / 2,
        .lower = kg_surrogate_to_user(surrogate, moments.mean - KG_Z95 * moments.sd),
        .upper = kg_surrogate_to_user(surrogate, moments.mean + KG_Z95 * moments.sd),
    };
}
