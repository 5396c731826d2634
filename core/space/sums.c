#include "core/space/sums.h"

#include "core/space/variable.h"

#include <math.h>
#include <string.h>

/* Keeps the square of a reach from vanishing. */
static const double LEAST_REACH = 1e-100;

/* What some axes can add to a row. */
typedef struct {
    double low, high, grain;
} span;

struct kg_sums {
    const kg_layout *layout;
    kg_projector *projector;
    /* By column. */
    double *target, *reach, *aim, *amounts;
    kg_box possible; /* while activity is open */
    kg_box settled, relaxed;
    /* By row. */
    double *slack;
    /* By depth, then row. */
    double *before; /* the sum of the earlier axes */
    double *drift;  /* how far that is from what was aimed at */
    span *after;    /* of the later axes */
};

static kg_box new_box(kg_arena *arena, size_t columns)
{
    return (kg_box){kg_doubles(arena, columns), kg_doubles(arena, columns)};
}

static double weight(const kg_sums *s, size_t row, size_t column)
{
    return s->layout->rows.weights[row * s->layout->rows.columns + column];
}

static bool may_be_inactive(const kg_axis *axis)
{
    return axis->variable->when.count && !axis->required;
}

static double grain_in_box(const kg_sums *s, size_t column, bool activity_known)
{
    const kg_axis *axis = &s->layout->axes[column];
    if (activity_known)
        return s->settled.low[column] == s->settled.high[column] ? 0 : axis->grain;
    return may_be_inactive(axis) ? kg_common_grain(axis->grain, fabs(axis->low)) : axis->grain;
}

/* Fills in `after` for the depths first..end-1. */
static void tabulate(kg_sums *s, size_t first, size_t end, bool activity_known)
{
    const kg_rows *rows = &s->layout->rows;
    const kg_box box = activity_known ? s->settled : s->possible;
    for (size_t r = 0; first < end && r < rows->rows; r++) {
        const bool two_sided = isfinite(rows->lower[r]) && isfinite(rows->upper[r]);
        span later = {.grain = two_sided ? 0 : KG_NO_GRAIN};
        for (size_t c = rows->columns; c-- > first;) {
            if (c < end)
                s->after[c * rows->rows + r] = later;
            const double w = weight(s, r, c);
            if (w == 0)
                continue;
            const double grain = grain_in_box(s, c, activity_known);
            later.low += w * (w > 0 ? box.low[c] : box.high[c]);
            later.high += w * (w > 0 ? box.high[c] : box.low[c]);
            later.grain = kg_common_grain(later.grain, grain > 0 ? grain * fabs(w) : grain);
        }
    }
}

kg_sums *kg_sums_create(kg_arena *arena, const kg_layout *layout)
{
    const size_t rows = layout->rows.rows, columns = layout->rows.columns;
    kg_sums *s = KG_NEW(arena, kg_sums, 1);
    *s = (kg_sums){.layout = layout,
                   .projector = kg_projector_create(arena, &layout->rows),
                   .target = kg_doubles(arena, columns),
                   .reach = kg_doubles(arena, columns),
                   .aim = kg_zeros(arena, columns),
                   .amounts = kg_doubles(arena, columns),
                   .possible = new_box(arena, columns),
                   .settled = new_box(arena, columns),
                   .relaxed = new_box(arena, columns),
                   .slack = kg_zeros(arena, rows),
                   .before = kg_zeros(arena, (layout->discrete_end + 1) * rows),
                   .drift = kg_zeros(arena, (layout->discrete_end + 1) * rows),
                   .after = KG_NEW(arena, span, layout->discrete_end * rows)};
    for (size_t c = 0; c < columns; c++) {
        const kg_axis *axis = &layout->axes[c];
        s->possible.low[c] = may_be_inactive(axis) ? fmin(axis->low, 0) : axis->low;
        s->possible.high[c] = may_be_inactive(axis) ? fmax(axis->high, 0) : axis->high;
        for (size_t r = 0; r < rows; r++)
            s->slack[r] += KG_SUM_TOLERANCE * fabs(weight(s, r, c)) * fmax(-axis->low, axis->high);
    }
    tabulate(s, 0, layout->mentioned_end, false);
    return s;
}

void kg_sums_begin(kg_sums *sums, const double *target)
{
    for (size_t c = 0; c < sums->layout->rows.columns; c++) {
        const kg_axis *axis = &sums->layout->axes[c];
        sums->aim[c] = sums->target[c] = kg_axis_amount(axis, target[axis->index]);
        /* What the amount changes by per unit, so that nearness is that of the unit form. */
        const double reach = axis->variable->log
                                 ? sums->target[c] * (log(axis->high) - log(axis->low))
                                 : sums->possible.high[c] - sums->possible.low[c];
        sums->reach[c] = kg_clamp(reach, LEAST_REACH, 1 / LEAST_REACH);
    }
}

void kg_sums_settle_activity(kg_sums *sums, const double *natural)
{
    const kg_layout *layout = sums->layout;
    for (size_t c = layout->mentioned_end; c < layout->weighted_end; c++) {
        const kg_axis *axis = &layout->axes[c];
        const bool active = kg_condition_holds(&axis->variable->when, natural);
        sums->settled.low[c] = active ? axis->low : 0;
        sums->settled.high[c] = active ? axis->high : 0;
    }
    tabulate(sums, layout->mentioned_end, layout->discrete_end, true);
}

kg_verdict kg_sums_relax(kg_sums *sums, size_t depth)
{
    const kg_rows *rows = &sums->layout->rows;
    const kg_box open = depth < sums->layout->mentioned_end ? sums->possible : sums->settled;
    for (size_t c = 0; c < rows->columns; c++) {
        sums->relaxed.low[c] = c < depth ? sums->amounts[c] : open.low[c];
        sums->relaxed.high[c] = c < depth ? sums->amounts[c] : open.high[c];
    }
    memset(&sums->drift[depth * rows->rows], 0, rows->rows * sizeof(double));
    return kg_project(sums->projector, sums->relaxed, sums->target, sums->reach, sums->aim);
}

double kg_sums_aim(const kg_sums *sums, size_t depth)
{
    const kg_rows *rows = &sums->layout->rows;
    for (size_t r = 0; depth < sums->layout->discrete_end && r < rows->rows; r++)
        if (rows->lower[r] == rows->upper[r] && weight(sums, r, depth) != 0)
            return sums->aim[depth] - sums->drift[depth * rows->rows + r] / weight(sums, r, depth);
    return sums->aim[depth];
}

/* What this axis and the later ones must add to a row. */
static kg_interval still_needed(const kg_sums *s, size_t depth, size_t row)
{
    const kg_rows *rows = &s->layout->rows;
    const double before = s->before[depth * rows->rows + row];
    return (kg_interval){rows->lower[row] - before - s->slack[row],
                         rows->upper[row] - before + s->slack[row]};
}

kg_interval kg_sums_room(const kg_sums *sums, size_t depth)
{
    const size_t rows = sums->layout->rows.rows;
    kg_interval room = {-INFINITY, INFINITY};
    for (size_t r = 0; r < rows; r++) {
        const double w = weight(sums, r, depth);
        if (w == 0)
            continue;
        const kg_interval needed = still_needed(sums, depth, r);
        const span *later = &sums->after[depth * rows + r];
        const double least = (needed.low - later->high) / w, most = (needed.high - later->low) / w;
        room.low = fmax(room.low, w > 0 ? least : most);
        room.high = fmin(room.high, w > 0 ? most : least);
    }
    return room;
}

static bool can_supply(const span *later, kg_interval needed)
{
    if (needed.low > later->high || needed.high < later->low)
        return false;
    return later->grain <= 0 || ceil((needed.low - later->low) / later->grain) <=
                                    floor((needed.high - later->low) / later->grain);
}

bool kg_sums_put(kg_sums *sums, size_t depth, double amount)
{
    const size_t rows = sums->layout->rows.rows;
    sums->amounts[depth] = amount;
    for (size_t r = 0; r < rows; r++) {
        const size_t here = depth * rows + r;
        const double w = weight(sums, r, depth);
        sums->before[here + rows] = sums->before[here] + w * amount;
        sums->drift[here + rows] = sums->drift[here] + w * (amount - sums->aim[depth]);
        if (!can_supply(&sums->after[here], still_needed(sums, depth + 1, r)))
            return false;
    }
    return true;
}
