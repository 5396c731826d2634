/* A space and its fixed values, arranged for searching.
 *
 * Each variable is an axis, and the axes come in four runs:
 *
 *   up to mentioned_end   those that a condition or an exclusion mentions, parents first
 *   up to discrete_end    others in linear constraints, with finitely many values
 *   up to weighted_end    others in linear constraints
 *   the rest              those that constrain nothing
 *
 * The first three are the columns of the linear constraints. An axis' amount is what its weights
 * multiply. Amounts and rows are scaled by powers of two, which is exact, to keep sums finite. */
#ifndef KG_CORE_SPACE_LAYOUT_H
#define KG_CORE_SPACE_LAYOUT_H

#include "core/space/polytope.h"
#include "core/space/space.h"

/* The grain of numbers that lie on no lattice. That of a single number is 0. */
#define KG_NO_GRAIN (-1.0)

typedef struct {
    const kg_variable *variable;
    size_t index;          /* of the variable */
    size_t generation;     /* above that of every variable that its condition mentions */
    double size;           /* how many values it may take */
    const double *choices; /* those values, if fixing has narrowed them; or NULL */
    bool fixed, mentioned, weighted;
    bool required;           /* it is fixed, or a fixed variable's condition needs it active */
    bool sways_sums;         /* it is weighted, or decides whether a weighted one is active */
    bool plain;              /* any number in 0..1 is the unit form of one of its values */
    double scale;            /* of its amounts */
    double low, high, grain; /* its amounts are from low to high, whole grains apart */
    size_t exclusion_count;
    const kg_condition **exclusions; /* those in which it is the last axis */
} kg_axis;

typedef struct {
    const kg_space *space;
    kg_axis *axes;
    size_t *depths; /* by variable: which axis it is */
    size_t mentioned_end, discrete_end, weighted_end;
    kg_rows rows;
} kg_layout;

/* fixed is as for kg_region_create. NULL if some variable is left without a value. */
const kg_layout *kg_layout_create(kg_arena *arena, const kg_space *space, const double *fixed);

/* Whether the values are looked up one by one, rather than computed from steps. */
bool kg_axis_is_listed(const kg_axis *axis);
double kg_axis_value(const kg_axis *axis, double index);
/* The natural value nearest to a given one. */
double kg_axis_round(const kg_axis *axis, double natural);
double kg_axis_quantile(const kg_axis *axis, double share);
double kg_axis_amount(const kg_axis *axis, double natural);
/* The natural value whose amount is nearest to a given one. */
double kg_axis_from_amount(const kg_axis *axis, double amount);
/* The index of a value, with a fraction if it is between two steps. */
double kg_axis_position(const kg_axis *axis, double natural);

/* The coarsest grain of which both are multiples. */
double kg_common_grain(double a, double b);

#endif
