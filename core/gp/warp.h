/* Increasing maps from an output's own units to those in which it is modelled.
 *
 * Most functions that people optimize are far from Gaussian: flat floors between steep walls, or
 * narrow wells in a plain. The shaped warps are fitted along with the kernel. */
#ifndef KG_CORE_GP_WARP_H
#define KG_CORE_GP_WARP_H

#include <stdbool.h>

typedef enum {
    KG_WARP_NONE,
    KG_WARP_LOG,
    KG_WARP_FLOOR,   /* Box-Cox of the height above a floor that lies under the lowest value */
    KG_WARP_CEILING, /* its mirror image */
    KG_WARP_ASINH,   /* linear about a pivot, and logarithmic away from it */
    KG_WARP_COUNT,
} kg_warp_kind;

/* The first is the log of the gap to the floor or ceiling, or of the width of asinh's linear
 * part, as a share of high - low. The second is the Box-Cox power. */
enum { KG_WARP_GAP, KG_WARP_POWER, KG_WARP_SHAPES };

typedef struct {
    double value, slope;
    double d_value[KG_WARP_SHAPES], d_log_slope[KG_WARP_SHAPES];
} kg_warped;

typedef struct {
    kg_warp_kind kind;
    double low, high; /* mapped to values that are 1 apart */
    double pivot;
    double centre; /* subtracted last */
    /* Set by kg_warp_shape: */
    double gap, power;
    kg_warped bottom, top;
} kg_warp;

static inline bool kg_warp_is_shaped(kg_warp_kind kind)
{
    return kind != KG_WARP_NONE && kind != KG_WARP_LOG;
}

/* Must be called before a warp is used, even one that has no shape. */
void kg_warp_shape(kg_warp *warp, const double shape[KG_WARP_SHAPES]);

/* y lies within low..high, or is infinite, or the warp has no floor or ceiling. */
kg_warped kg_warp_apply(const kg_warp *warp, double y);
double kg_warp_invert(const kg_warp *warp, double value);

#endif
