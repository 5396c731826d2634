#include "core/gp/warp.h"

#include "core/math/vector.h"

/* The bare curves take the share u of the way from low to high; slopes are in u. */

static kg_warped box_cox(const kg_warp *warp, double u)
{
    const double gap = warp->gap, power = warp->power;
    const double x = log1p(u / gap), d_x = -u / (u + gap);
    const double exponent = power * x, excess = expm1(exponent), growth = 1 + excess;
    const bool nearly_log = fabs(exponent) < 1e-5;
    const double value = nearly_log ? x * (1 + exponent / 2) : excess / power;
    const double d_power = nearly_log ? x * x * (0.5 + exponent / 3) : (x * growth - value) / power;
    return (kg_warped){
        .value = value,
        .slope = growth / (u + gap),
        .d_value = {growth * d_x, d_power},
        .d_log_slope = {power * d_x - gap / (u + gap), x},
    };
}

static double box_cox_inverse(const kg_warp *warp, double value)
{
    const double base = warp->power * value;
    if (base > -1)
        return warp->gap * expm1(warp->power > 0 ? log1p(base) / warp->power : value);
    /* Past the floor the curve goes on as its own reflection, so every value has a preimage. */
    return -warp->gap * (1 + pow(-1 - base, 1 / warp->power));
}

static double share(const kg_warp *warp, double y)
{
    return (y / 2 - warp->low / 2) / (warp->high / 2 - warp->low / 2); /* halves cannot overflow */
}

static kg_warped curve(const kg_warp *warp, double y)
{
    const double u = share(warp, y);
    switch (warp->kind) {
    case KG_WARP_LOG:
        return (kg_warped){.value = y > 0 ? log(y) : -INFINITY,
                           .slope = (warp->high - warp->low) / y};
    case KG_WARP_FLOOR:
        return box_cox(warp, u);
    case KG_WARP_CEILING: {
        kg_warped mirrored = box_cox(warp, 1 - u);
        mirrored.value = -mirrored.value;
        for (size_t s = 0; s < KG_WARP_SHAPES; s++)
            mirrored.d_value[s] = -mirrored.d_value[s];
        return mirrored;
    }
    case KG_WARP_ASINH: {
        const double x = (u - share(warp, warp->pivot)) / warp->gap, root = sqrt(1 + x * x);
        return (kg_warped){.value = asinh(x),
                           .slope = 1 / (warp->gap * root),
                           .d_value = {-x / root},
                           .d_log_slope = {-1 / (root * root)}};
    }
    default:
        return (kg_warped){.value = u, .slope = 1};
    }
}

void kg_warp_shape(kg_warp *warp, const double shape[KG_WARP_SHAPES])
{
    warp->gap = exp(shape[KG_WARP_GAP]);
    warp->power = shape[KG_WARP_POWER];
    warp->bottom = curve(warp, warp->low);
    warp->top = curve(warp, warp->high);
}

kg_warped kg_warp_apply(const kg_warp *warp, double y)
{
    if (isinf(y))
        return (kg_warped){.value = y};
    kg_warped at = curve(warp, y);
    const double rise = warp->top.value - warp->bottom.value;
    const double height = (at.value - warp->bottom.value) / rise;
    for (size_t s = 0; s < KG_WARP_SHAPES; s++) {
        const double d_rise = warp->top.d_value[s] - warp->bottom.d_value[s];
        at.d_value[s] = (at.d_value[s] - warp->bottom.d_value[s] - height * d_rise) / rise;
        at.d_log_slope[s] -= d_rise / rise;
    }
    at.value = height - warp->centre;
    at.slope = at.slope / rise / 2 / (warp->high / 2 - warp->low / 2);
    return at;
}

double kg_warp_invert(const kg_warp *warp, double value)
{
    const double rise = warp->top.value - warp->bottom.value;
    const double bare = warp->bottom.value + (value + warp->centre) * rise;
    double u = bare;
    if (warp->kind == KG_WARP_LOG)
        return exp(bare);
    if (warp->kind == KG_WARP_FLOOR)
        u = box_cox_inverse(warp, bare);
    else if (warp->kind == KG_WARP_CEILING)
        u = 1 - box_cox_inverse(warp, -bare);
    else if (warp->kind == KG_WARP_ASINH)
        u = share(warp, warp->pivot) + warp->gap * sinh(bare);
    return 2 * (warp->low / 2 + u * (warp->high / 2 - warp->low / 2));
}
