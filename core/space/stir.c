/* Hit-and-run with sparse directions. One axis leads, and for each row that is to keep its sum a
 * random partner makes up for it: in a mixture, two parts trade. The choice of direction ignores
 * the point, so the even distribution is stationary. Log scales are weighed in by Metropolis'
 * rule, and a move that leaves the steps is dropped. */
#include "core/space/stir.h"

#include "core/space/variable.h"

#include <math.h>
#include <string.h>

enum {
    MAX_HELD = 24,      /* rows that keep their sums in one move */
    MAX_WORK = 2000000, /* weights read in one call, roughly */
    SWEEPS_PER_ROW = 4, /* constraints that share variables slow the mixing */
    MAX_EXTRA_SWEEPS = 48,
    PARTNER_DRAWS = 4,
};
static const double NEGLIGIBLE = 1e-12, OFF_STEP = 1e-6;

struct kg_stirrer {
    const kg_layout *layout;
    double *amounts, *sums, *rates;
    size_t *members, *member_counts; /* by row: its columns that can move */
    bool *seen;                      /* by row, in one move */
};

typedef struct {
    size_t count, held_count;
    size_t columns[MAX_HELD + 1], held[MAX_HELD]; /* the lead is the first column */
    double direction[MAX_HELD + 1];
} move;

typedef struct {
    double from, to;
} chord;

kg_stirrer *kg_stirrer_create(kg_arena *arena, const kg_layout *layout)
{
    const kg_rows *rows = &layout->rows;
    kg_stirrer *s = KG_NEW(arena, kg_stirrer, 1);
    *s = (kg_stirrer){.layout = layout,
                      .amounts = kg_doubles(arena, rows->columns),
                      .sums = kg_doubles(arena, rows->rows),
                      .rates = kg_doubles(arena, rows->rows),
                      .members = KG_NEW(arena, size_t, rows->rows * rows->columns),
                      .member_counts = KG_NEW(arena, size_t, rows->rows),
                      .seen = KG_NEW(arena, bool, rows->rows)};
    return s;
}

static double weight(const kg_stirrer *s, size_t row, size_t column)
{
    return s->layout->rows.weights[row * s->layout->rows.columns + column];
}

static void add_partner(const kg_stirrer *s, size_t row, kg_random *random, move *m)
{
    const size_t *members = &s->members[row * s->layout->rows.columns];
    for (size_t draw = 0; draw < PARTNER_DRAWS; draw++) {
        const size_t partner = members[kg_random_below(random, s->member_counts[row])];
        size_t i = 0;
        while (i < m->count && m->columns[i] != partner)
            i++;
        if (i == m->count) {
            m->columns[m->count++] = partner;
            return;
        }
    }
}

/* Holding an inequality now and then lets the point travel along a thin slab. */
static void choose_partners(const kg_stirrer *s, bool hold_inequalities, kg_random *random, move *m)
{
    const kg_rows *rows = &s->layout->rows;
    memset(s->seen, 0, rows->rows * sizeof(bool));
    for (size_t i = 0; i < m->count; i++) {
        for (size_t r = 0; r < rows->rows && m->held_count < MAX_HELD; r++) {
            if (s->seen[r] || weight(s, r, m->columns[i]) == 0)
                continue;
            s->seen[r] = true;
            if (rows->lower[r] == rows->upper[r] ||
                (hold_inequalities && kg_random_bits(random) % 2)) {
                m->held[m->held_count++] = r;
                add_partner(s, r, random, m);
            }
        }
    }
}

/* Clears a column from all other rows. Returns that column, or 0 if the row has no partner. */
static size_t eliminate(const move *m, double system[][MAX_HELD + 1], size_t row)
{
    size_t pivot = 0;
    double largest = 0;
    for (size_t j = 1; j < m->count; j++) {
        if (fabs(system[row][j]) > largest) {
            largest = fabs(system[row][j]);
            pivot = j;
        }
    }
    for (size_t i = 0; pivot && i < m->held_count; i++) {
        const double factor = i == row ? 0 : system[i][pivot] / system[row][pivot];
        for (size_t j = 0; factor != 0 && j < m->count; j++) {
            const double rest = system[i][j] - factor * system[row][j];
            system[i][j] = fabs(rest) > NEGLIGIBLE * fabs(system[i][j]) ? rest : 0;
        }
    }
    return pivot;
}

/* By Gauss-Jordan elimination, since held rows may well repeat one another. If they cannot all
 * keep their sums, the chord will show it. */
static void solve_direction(const kg_stirrer *s, move *m)
{
    double system[MAX_HELD][MAX_HELD + 1];
    size_t pivots[MAX_HELD];
    for (size_t j = 0; j < m->count; j++) {
        m->direction[j] = j == 0;
        for (size_t i = 0; i < m->held_count; i++)
            system[i][j] = weight(s, m->held[i], m->columns[j]);
    }
    for (size_t i = 0; i < m->held_count; i++)
        pivots[i] = eliminate(m, system, i);
    for (size_t i = 0; i < m->held_count; i++)
        if (pivots[i])
            m->direction[pivots[i]] = -system[i][0] / system[i][pivots[i]];
}

/* Keeps the steps after which value is within low..high, and the step 0 whatever rounding did. */
static void shorten(chord *steps, double value, double rate, double low, double high)
{
    if (rate == 0)
        return;
    const double to_low = (low - value) / rate, to_high = (high - value) / rate;
    steps->from = kg_clamp(rate > 0 ? to_low : to_high, steps->from, 0);
    steps->to = kg_clamp(rate > 0 ? to_high : to_low, 0, steps->to);
}

static chord find_chord(const kg_stirrer *s, const move *m)
{
    const kg_rows *rows = &s->layout->rows;
    chord steps = {-INFINITY, INFINITY};
    for (size_t j = 0; j < m->count; j++) {
        const kg_axis *axis = &s->layout->axes[m->columns[j]];
        shorten(&steps, s->amounts[m->columns[j]], m->direction[j], axis->low, axis->high);
    }
    for (size_t r = 0; r < rows->rows; r++) {
        double rate = 0, size = 0;
        for (size_t j = 0; j < m->count; j++) {
            rate += weight(s, r, m->columns[j]) * m->direction[j];
            size += fabs(weight(s, r, m->columns[j]) * m->direction[j]);
        }
        s->rates[r] = fabs(rate) > NEGLIGIBLE * size ? rate : 0;
        shorten(&steps, s->sums[r], s->rates[r], rows->lower[r], rows->upper[r]);
    }
    return steps;
}

static bool draws_by_log(const kg_axis *lead, double grain)
{
    return lead->variable->log && grain == KG_NO_GRAIN;
}

/* The shortest step that moves every discrete axis by whole grains. */
static double step_grain(const kg_stirrer *s, const move *m)
{
    double multiple = KG_NO_GRAIN;
    for (size_t j = 0; j < m->count; j++) {
        const double grain = s->layout->axes[m->columns[j]].grain;
        if (grain == KG_NO_GRAIN || m->direction[j] == 0)
            continue;
        const double own = grain / fabs(m->direction[j]);
        const double common = kg_common_grain(multiple, own);
        multiple = common == KG_NO_GRAIN ? own : multiple * rint(own / common);
    }
    return multiple;
}

static double draw_step(const kg_stirrer *s, const move *m, double grain, chord steps,
                        kg_random *random)
{
    const kg_axis *lead = &s->layout->axes[m->columns[0]];
    const double amount = s->amounts[m->columns[0]], share = kg_random_uniform(random);
    if (draws_by_log(lead, grain)) {
        const double from = fmax(amount + steps.from, lead->low);
        return from * pow((amount + steps.to) / from, share) - amount;
    }
    if (grain == KG_NO_GRAIN)
        return steps.from + share * (steps.to - steps.from);
    const double first = ceil(steps.from / grain - OFF_STEP);
    const double last = floor(steps.to / grain + OFF_STEP);
    return (first + floor(share * (last - first + 1))) * grain;
}

static bool can_take(const kg_axis *axis, double amount)
{
    if (isinf(axis->size))
        return true;
    if (!kg_axis_is_listed(axis)) {
        const double position = (amount - axis->low) / axis->grain;
        return fabs(position - rint(position)) < OFF_STEP;
    }
    return fabs(kg_axis_amount(axis, kg_axis_from_amount(axis, amount)) - amount) < NEGLIGIBLE;
}

static void try_step(kg_stirrer *s, const move *m, chord steps, kg_random *random)
{
    const double grain = step_grain(s, m), step = draw_step(s, m, grain, steps, random);
    double odds = 1, moved[MAX_HELD + 1];
    for (size_t j = 0; j < m->count; j++) {
        const kg_axis *axis = &s->layout->axes[m->columns[j]];
        const double amount = s->amounts[m->columns[j]];
        moved[j] = kg_clamp(amount + step * m->direction[j], axis->low, axis->high);
        if (!can_take(axis, moved[j]))
            return;
        if (axis->variable->log && (j > 0 || !draws_by_log(axis, grain)))
            odds *= amount / moved[j];
    }
    if (odds < 1 && kg_random_uniform(random) >= odds)
        return;
    for (size_t j = 0; j < m->count; j++)
        s->amounts[m->columns[j]] = moved[j];
    for (size_t r = 0; r < s->layout->rows.rows; r++)
        s->sums[r] += step * s->rates[r];
}

/* Returns the work that it took. */
static size_t lead_move(kg_stirrer *s, size_t lead, bool hold_inequalities, kg_random *random)
{
    move m; /* not zeroed, as that would take as long as the move */
    m.count = 1;
    m.held_count = 0;
    m.columns[0] = lead;
    choose_partners(s, hold_inequalities, random, &m);
    solve_direction(s, &m);
    const chord steps = find_chord(s, &m);
    if (steps.from < steps.to)
        try_step(s, &m, steps, random);
    return m.count * (s->layout->rows.rows + m.held_count * m.held_count);
}

static bool can_move(const kg_axis *axis, const double *natural)
{
    return axis->low < axis->high && !isnan(natural[axis->index]);
}

static void start(kg_stirrer *s, size_t first_axis, const double *natural)
{
    const kg_rows *rows = &s->layout->rows;
    const kg_axis *axes = s->layout->axes;
    for (size_t c = 0; c < rows->columns; c++)
        s->amounts[c] = kg_axis_amount(&axes[c], natural[axes[c].index]);
    for (size_t r = 0; r < rows->rows; r++) {
        s->sums[r] = 0;
        s->member_counts[r] = 0;
        for (size_t c = 0; c < rows->columns; c++) {
            s->sums[r] += weight(s, r, c) * s->amounts[c];
            if (c >= first_axis && weight(s, r, c) != 0 && can_move(&axes[c], natural))
                s->members[r * rows->columns + s->member_counts[r]++] = c;
        }
    }
}

/* Trades in pairs mix a simplex in a number of sweeps that grows with the log of its dimension. */
static size_t count_sweeps(const kg_rows *rows)
{
    const double count = (double)rows->rows, columns = (double)rows->columns;
    double wanted = 4 + log2(columns);
    if (memcmp(rows->lower, rows->upper, rows->rows * sizeof(double)) != 0)
        wanted *= 3; /* an inequality is held in only some of the moves */
    return (size_t)(wanted + fmin(SWEEPS_PER_ROW * (count - 1), MAX_EXTRA_SWEEPS));
}

void kg_stir(kg_stirrer *stirrer, size_t first_axis, kg_random *random, double *natural)
{
    const kg_layout *layout = stirrer->layout;
    if (first_axis == layout->weighted_end)
        return;
    start(stirrer, first_axis, natural);
    for (size_t sweep = count_sweeps(&layout->rows), work = 0; sweep && work < MAX_WORK; sweep--)
        for (size_t c = first_axis; c < layout->weighted_end; c++)
            if (can_move(&layout->axes[c], natural))
                work += lead_move(stirrer, c, sweep % 2, random);
    for (size_t c = first_axis; c < layout->weighted_end; c++) {
        const kg_axis *axis = &layout->axes[c];
        if (can_move(axis, natural))
            natural[axis->index] = kg_axis_from_amount(axis, stirrer->amounts[c]);
    }
}
