/* Projection by ascent on the dual, which has one multiplier for each row:
 *
 *     x = clamp(z),   z = target + reach^2 * weights' multipliers
 *
 * A positive multiplier presses its row up to the lower limit, a negative one down to the upper.
 * Exact steps in one multiplier solve a lone row at once; Newton steps in all of them get through
 * the thin wedges in which those zigzag. The work grows linearly with the columns, whereas
 * NLopt's SLSQP is cubic in them and cannot prove that there is no point. */
#include "core/space/polytope.h"

#include "core/space/variable.h"

#include <float.h>
#include <lapacke.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

enum { MAX_ROUNDS = 30, MAX_NEWTON_STEPS = 40, MAX_NEWTON_ROWS = 128 };
/* Leaves most of KG_SUM_TOLERANCE for the trip through the unit form. */
static const double TOLERANCE = KG_SUM_TOLERANCE / 10;
/* Keep the Newton system regular when columns are clamped, or rows repeat one another. */
static const double CLAMPED_SHARE = 1e-20, RIDGE = 1e-13;

struct kg_projector {
    const kg_rows *rows;
    kg_box box;
    const double *reach;
    double *x, *z;
    double *multipliers;
    double *limits;    /* by row: the one that it is pressed against */
    double *direction; /* by row */
    double *push;      /* weights' direction */
    size_t *loose;     /* columns, in a line search */
    size_t *pressed;   /* rows, in a Newton step */
    double *gaps, *hessian, *solution;
};

kg_projector *kg_projector_create(kg_arena *arena, const kg_rows *rows)
{
    const size_t newton_rows = rows->rows < MAX_NEWTON_ROWS ? rows->rows : MAX_NEWTON_ROWS;
    kg_projector *p = KG_NEW(arena, kg_projector, 1);
    *p = (kg_projector){
        .rows = rows,
        .z = kg_doubles(arena, rows->columns),
        .multipliers = kg_doubles(arena, rows->rows),
        .limits = kg_doubles(arena, rows->rows),
        .direction = kg_doubles(arena, rows->rows),
        .push = kg_doubles(arena, rows->columns),
        .loose = KG_NEW(arena, size_t, rows->columns),
        .pressed = KG_NEW(arena, size_t, rows->rows),
        .gaps = kg_doubles(arena, rows->rows),
        .hessian = kg_doubles(arena, newton_rows * newton_rows),
        .solution = kg_doubles(arena, newton_rows),
    };
    return p;
}

static const double *weights_of(const kg_projector *p, size_t row)
{
    return &p->rows->weights[row * p->rows->columns];
}

static double clamp_column(const kg_projector *p, size_t column, double value)
{
    return kg_clamp(value, p->box.low[column], p->box.high[column]);
}

/* Sets the row's limit and its gap, the slope of the dual. Returns whether the row holds. */
static bool measure(kg_projector *p, size_t row)
{
    const double *weights = weights_of(p, row);
    const double lower = p->rows->lower[row], upper = p->rows->upper[row];
    double sum = 0, size = 0;
    for (size_t c = 0; c < p->rows->columns; c++) {
        sum += weights[c] * p->x[c];
        size += fabs(weights[c] * p->x[c]);
    }
    const double nearest = kg_clamp(sum, lower, upper);
    p->limits[row] = p->multipliers[row] > 0 ? lower : upper;
    if (p->multipliers[row] == 0)
        p->limits[row] = nearest;
    p->gaps[row] = p->limits[row] - sum;
    return fabs(nearest - sum) <= TOLERANCE * size;
}

static bool measure_all(kg_projector *p)
{
    bool all_hold = true;
    for (size_t r = 0; r < p->rows->rows; r++)
        all_hold &= measure(p, r);
    return all_hold;
}

static void set_push(kg_projector *p, const double *direction)
{
    memset(p->push, 0, p->rows->columns * sizeof(double));
    for (size_t r = 0; r < p->rows->rows; r++)
        for (size_t c = 0; direction[r] != 0 && c < p->rows->columns; c++)
            p->push[c] += direction[r] * weights_of(p, r)[c];
}

/* Whether this blend of the rows, whose push is set, holds nowhere in the box (Farkas' lemma). */
static bool proves_empty(const kg_projector *p, const double *blend)
{
    double shortfall = 0, size = 0;
    for (size_t r = 0; r < p->rows->rows; r++) {
        if (blend[r] == 0)
            continue;
        shortfall += blend[r] * (blend[r] > 0 ? p->rows->lower[r] : p->rows->upper[r]);
        for (size_t c = 0; c < p->rows->columns; c++) {
            const double corner = p->push[c] > 0 ? p->box.high[c] : p->box.low[c];
            const double term = blend[r] * weights_of(p, r)[c] * corner;
            shortfall -= term;
            size += fabs(term);
        }
    }
    return shortfall > KG_SUM_TOLERANCE * size;
}

static double speed(const kg_projector *p, size_t column)
{
    return p->reach[column] * p->reach[column] * p->push[column];
}

/* The step after which push' x equals goal, by pegging the columns that must end on a bound
 * (Bitran and Hax, Management Science 27, 1981). */
static double solve_step(kg_projector *p, double goal)
{
    size_t count = 0;
    for (size_t c = 0; c < p->rows->columns; c++) {
        if (p->box.low[c] < p->box.high[c] && speed(p, c) * p->push[c] > 0)
            p->loose[count++] = c;
        else
            goal -= p->push[c] * p->x[c];
    }
    double step = 0;
    for (size_t before = count + 1; count > 0 && count < before;) {
        double sum = 0, slope = 0, excess = 0;
        for (size_t i = 0; i < count; i++) {
            sum += p->push[p->loose[i]] * p->z[p->loose[i]];
            slope += p->push[p->loose[i]] * speed(p, p->loose[i]);
        }
        step = (goal - sum) / slope;
        for (size_t i = 0; i < count; i++) {
            const size_t c = p->loose[i];
            const double z = p->z[c] + step * speed(p, c);
            excess += p->push[c] * (clamp_column(p, c, z) - z);
        }
        before = count;
        count = 0;
        for (size_t i = 0; i < before; i++) {
            const size_t c = p->loose[i];
            const double z = p->z[c] + step * speed(p, c), x = clamp_column(p, c, z);
            if (p->push[c] * (x - z) * copysign(1, excess) > 0)
                goal -= p->push[c] * x;
            else
                p->loose[count++] = c;
        }
    }
    return step;
}

static void move_columns(kg_projector *p, double step)
{
    for (size_t c = 0; c < p->rows->columns; c++) {
        const double noise = 4 * DBL_EPSILON * fabs(p->z[c]), move = step * speed(p, c);
        p->z[c] += move;
        /* A column that was meant to land on a bound would miss it by rounding. */
        if (move < 0 && fabs(p->z[c] - p->box.low[c]) < noise)
            p->z[c] = p->box.low[c];
        if (move > 0 && fabs(p->z[c] - p->box.high[c]) < noise)
            p->z[c] = p->box.high[c];
        p->x[c] = clamp_column(p, c, p->z[c]);
    }
}

/* The step along the direction at which an inequality's multiplier is 0, and it lets go. */
static double release_step(const kg_projector *p, size_t row)
{
    const bool shrinks = p->multipliers[row] * p->direction[row] < 0;
    return shrinks && p->rows->lower[row] < p->rows->upper[row]
               ? -p->multipliers[row] / p->direction[row]
               : INFINITY;
}

/* Goes to the best point along the direction. False if that shows the polytope to be empty. */
static bool ascend(kg_projector *p)
{
    set_push(p, p->direction);
    if (proves_empty(p, p->direction))
        return false;
    double goal = 0, longest = INFINITY;
    for (size_t r = 0; r < p->rows->rows; r++) {
        if (p->direction[r] == 0)
            continue;
        goal += p->direction[r] * p->limits[r];
        longest = fmin(longest, release_step(p, r));
    }
    double step = kg_clamp(solve_step(p, goal), 0, longest);
    double reached = 0;
    for (size_t c = 0; c < p->rows->columns; c++)
        reached += p->push[c] * (p->push[c] > 0 ? p->box.high[c] : p->box.low[c]);
    if (reached < goal && isfinite(longest))
        step = longest; /* the dual still rises once every column is clamped */
    if (!isfinite(step))
        return true;
    for (size_t r = 0; r < p->rows->rows; r++)
        p->multipliers[r] =
            release_step(p, r) <= step ? 0 : p->multipliers[r] + step * p->direction[r];
    move_columns(p, step);
    return true;
}

static bool sweep(kg_projector *p)
{
    for (size_t r = 0; r < p->rows->rows; r++) {
        measure(p, r);
        if (p->gaps[r] == 0)
            continue;
        memset(p->direction, 0, p->rows->rows * sizeof(double));
        p->direction[r] = copysign(1, p->gaps[r]);
        if (!ascend(p))
            return false;
    }
    return true;
}

static bool solve_newton(kg_projector *p, size_t count)
{
    memset(p->hessian, 0, count * count * sizeof(double));
    for (size_t c = 0; c < p->rows->columns; c++) {
        if (p->box.low[c] == p->box.high[c])
            continue;
        const double give = p->reach[c] * p->reach[c] * (p->x[c] == p->z[c] ? 1 : CLAMPED_SHARE);
        for (size_t i = 0; i < count; i++) {
            const double weight = give * weights_of(p, p->pressed[i])[c];
            for (size_t j = 0; weight != 0 && j <= i; j++)
                p->hessian[i * count + j] += weight * weights_of(p, p->pressed[j])[c];
        }
    }
    for (size_t i = 0; i < count; i++) {
        double *diagonal = &p->hessian[i * count + i];
        *diagonal = *diagonal > 0 ? *diagonal * (1 + RIDGE) : 1;
        p->solution[i] = p->gaps[p->pressed[i]];
    }
    const lapack_int n = (lapack_int)count;
    return LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', n, 1, p->hessian, n, p->solution, n) == 0;
}

static size_t list_pressed(kg_projector *p)
{
    size_t count = 0;
    for (size_t r = 0; r < p->rows->rows; r++)
        if (p->multipliers[r] != 0 || p->rows->lower[r] == p->rows->upper[r])
            p->pressed[count++] = r;
    return count;
}

/* Changes with the rows that are pressed and the columns that are clamped, all but surely. */
static uint64_t fingerprint(const kg_projector *p, size_t pressed_count)
{
    uint64_t print = pressed_count;
    for (size_t c = 0; c < p->rows->columns; c++)
        print = 3 * print + (p->x[c] == p->z[c]);
    return print;
}

/* Newton steps, until the pressed rows are on their limits or have let go. A sweep in between
 * would press them again, and go round in circles. */
static bool settle_pressed(kg_projector *p)
{
    uint64_t before = UINT64_MAX;
    for (size_t step = 0; step < MAX_NEWTON_STEPS; step++) {
        const size_t count = list_pressed(p);
        const uint64_t now = fingerprint(p, count);
        if (now == before || count == 0 || count > MAX_NEWTON_ROWS || measure_all(p) ||
            !solve_newton(p, count))
            break;
        before = now;
        memset(p->direction, 0, p->rows->rows * sizeof(double));
        for (size_t i = 0; i < count; i++)
            p->direction[p->pressed[i]] = p->solution[i];
        if (!ascend(p))
            return false;
    }
    return true;
}

kg_verdict kg_project(kg_projector *projector, kg_box box, const double *target,
                      const double *reach, double *x)
{
    kg_projector *p = projector;
    p->box = box;
    p->reach = reach;
    p->x = x;
    for (size_t c = 0; c < p->rows->columns; c++)
        x[c] = p->z[c] = clamp_column(p, c, target[c]);
    memset(p->multipliers, 0, p->rows->rows * sizeof(double));
    for (size_t round = 0; round < MAX_ROUNDS; round++) {
        if (measure_all(p))
            return KG_FOUND;
        set_push(p, p->multipliers);
        if (proves_empty(p, p->multipliers))
            return KG_NONE_EXISTS;
        if (!sweep(p) || (p->rows->rows > 1 && !settle_pressed(p)))
            return KG_NONE_EXISTS;
    }
    return KG_GAVE_UP;
}
