/* Local minimization in a box, by NLopt. Callbacks must not allocate from an arena: running out
 * would unwind through the library. */
#ifndef KG_CORE_MATH_MINIMIZE_H
#define KG_CORE_MATH_MINIMIZE_H

#include "core/math/arena.h"

typedef struct {
    size_t dimension;
    const double *lower, *upper;
    void *context;
    /* Returns the value, or something that is not finite where there is none. */
    double (*objective)(void *context, const double *x, double *gradient);
    size_t evaluations; /* at most */
    double tolerance;   /* stop once a step gains less */
    double first_step;  /* the length of a sensible step */

    /* If not 0, gives up after so many evaluations unless it is below the bar, or half the pace of
     * the latest ones would take it there in time. */
    size_t patience;
    double bar;

    /* Fills values, of which the first equality_count must be 0 and the rest at most 0, and
     * one gradient for each, row by row. */
    void (*constraints)(void *context, const double *x, double *values, double *gradients);
    size_t constraint_count, equality_count;
} kg_minimization;

/* Moves x to the best point found and returns the objective there, or infinity. Uses L-BFGS, or
 * SLSQP under constraints, which the point then meets only if the solve converged. */
double kg_minimize(kg_arena *arena, const kg_minimization *problem, double *x);

#endif
