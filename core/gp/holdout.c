#include "core/gp/holdout.h"

#include "core/math/vector.h"

kg_matrix kg_gp_precision(kg_arena *arena, const kg_gp *gp)
{
    kg_matrix precision = gp->factor;
    precision.at = kg_doubles(arena, precision.stride * precision.columns);
    for (size_t c = 0; c < precision.columns; c++)
        kg_copy(precision.rows - c, kg_column_of(gp->factor, c) + c,
                kg_column_of(precision, c) + c);
    kg_cholesky_inverse(precision);
    return precision;
}

double kg_gp_target(const kg_gp *gp, size_t row)
{
    return gp->warped[row].value - gp->warps[gp->data->rows[row].member].centre;
}

/* The inverse of the rows' block of the precision is their covariance given all the others.
 * Uses up that block. */
static kg_moments leave_out(const kg_gp *gp, kg_matrix precision, size_t first, size_t count,
                            double *scratch)
{
    const kg_matrix block = {count, count, precision.stride,
                             kg_column_of(precision, first) + first};
    double variance = 1 / block.at[0], residual = gp->alpha[first] * variance;
    if (count > 1 && kg_cholesky(block)) {
        kg_fill(count, 0, scratch);
        scratch[0] = 1;
        kg_solve_lower(block, scratch);
        kg_solve_upper(block, scratch);
        variance = scratch[0];
        residual = kg_dot(count, scratch, gp->alpha + first);
    }
    return (kg_moments){kg_gp_target(gp, first) - residual, sqrt(gp->signal * variance)};
}

void kg_leave_one_out(kg_arena *arena, const kg_gp *gp, kg_moments *moments)
{
    const kg_mark mark = kg_arena_mark(arena);
    const kg_row *rows = gp->data->rows;
    const kg_matrix precision = kg_gp_precision(arena, gp);
    double *scratch = kg_doubles(arena, gp->count);
    for (size_t first = 0; first < gp->count; first++) {
        if (rows[first].direction != KG_VALUE)
            continue;
        size_t end = first + 1;
        while (end < gp->count && rows[end].direction != KG_VALUE)
            end++;
        moments[first] = leave_out(gp, precision, first, end - first, scratch);
    }
    kg_arena_release(arena, mark);
}
