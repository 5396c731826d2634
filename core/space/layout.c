#include "core/space/layout.h"

#include "core/space/variable.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Past this ratio of bounds to width, a float has too few values for the unit form to pass for
 * continuous. The trip to natural form and back must stay within a point set's tolerance. */
static const double PLAIN_RATIO = 500;

static bool is_plain(const kg_variable *variable)
{
    if (variable->type != KG_FLOAT || variable->step != 0)
        return false;
    const double from = variable->log ? log(variable->min) : variable->min;
    const double to = variable->log ? log(variable->max) : variable->max;
    return (fmax(-from, to) + variable->log) / PLAIN_RATIO < to - from;
}

/* In the functions up to sort_axes, the axes are still in the variables' order. */

static void mark_mentioned(kg_axis *axes, const kg_condition *condition)
{
    for (size_t m = 0; m < condition->count; m++)
        axes[condition->matches[m].variable].mentioned = true;
}

static size_t find_generation(kg_axis *axes, size_t variable)
{
    kg_axis *axis = &axes[variable];
    const kg_condition *when = &axis->variable->when;
    if (axis->generation)
        return axis->generation;
    for (size_t m = 0; m < when->count; m++) {
        const size_t generation = find_generation(axes, when->matches[m].variable) + 1;
        axis->generation = generation > axis->generation ? generation : axis->generation;
    }
    return axis->generation;
}

static void mark_swaying(kg_axis *axes, size_t variable)
{
    if (axes[variable].sways_sums)
        return;
    axes[variable].sways_sums = true;
    const kg_condition *when = &axes[variable].variable->when;
    for (size_t m = 0; m < when->count; m++)
        mark_swaying(axes, when->matches[m].variable);
}

static void narrow(kg_arena *arena, kg_axis *axis, const kg_match *match)
{
    double *choices = kg_doubles(arena, match->count);
    kg_match kept = {.values = choices};
    for (size_t i = 0; axis->size > 0 && i < match->count; i++) {
        const double value = match->values[i];
        if (kg_axis_round(axis, value) == value && !kg_match_holds(&kept, value))
            choices[kept.count++] = value;
    }
    axis->choices = choices;
    axis->size = (double)kept.count;
}

static void require(kg_arena *arena, kg_axis *axes, size_t variable)
{
    if (axes[variable].required)
        return;
    axes[variable].required = true;
    const kg_condition *when = &axes[variable].variable->when;
    for (size_t m = 0; m < when->count; m++) {
        narrow(arena, &axes[when->matches[m].variable], &when->matches[m]);
        require(arena, axes, when->matches[m].variable);
    }
}

static kg_axis new_axis(kg_arena *arena, const kg_space *space, size_t index, double fixed)
{
    const kg_variable *variable = &space->variables[index];
    kg_axis axis = {.variable = variable, .index = index, .size = kg_variable_size(variable)};
    for (size_t r = 0; r < space->linear_count; r++)
        axis.weighted |= space->linears[r].weights[index] != 0;
    if (!isnan(fixed)) {
        axis.fixed = true;
        axis.choices = kg_clone(arena, &fixed, 1);
        axis.size = kg_variable_admits(variable, fixed);
    }
    return axis;
}

static void measure_amounts(kg_axis *axis)
{
    const kg_variable *variable = axis->variable;
    double low = INFINITY, high = -INFINITY, grain = 0;
    if (kg_axis_is_listed(axis)) {
        const double first = kg_variable_amount(variable, kg_axis_value(axis, 0));
        for (size_t i = 0; i < (axis->weighted ? (size_t)axis->size : 1); i++) {
            const double amount = kg_variable_amount(variable, kg_axis_value(axis, (double)i));
            low = fmin(low, amount);
            high = fmax(high, amount);
            grain = kg_common_grain(grain, fabs(amount - first));
        }
    } else {
        low = variable->min;
        high = isinf(axis->size) ? variable->max : kg_axis_value(axis, axis->size - 1);
        grain = isinf(axis->size) ? KG_NO_GRAIN : kg_variable_stride(variable);
    }
    axis->scale = ldexp(1, ilogb(fmax(fmax(-low, high), DBL_MIN)));
    axis->low = low / axis->scale;
    axis->high = high / axis->scale;
    axis->grain = grain == KG_NO_GRAIN ? grain : grain / axis->scale;
}

typedef enum { MENTIONED, DISCRETE, CONTINUOUS, FREE } run;

static run run_of(const kg_axis *axis)
{
    if (axis->mentioned)
        return MENTIONED;
    if (!axis->weighted)
        return FREE;
    return isinf(axis->size) ? CONTINUOUS : DISCRETE;
}

/* Axes with many values come late, where they can make up for the rounding of the others. */
static int compare_axes(const void *first, const void *second)
{
    const kg_axis *a = first, *b = second;
    if (run_of(a) != run_of(b))
        return run_of(a) < run_of(b) ? -1 : 1;
    if (a->generation != b->generation)
        return a->generation < b->generation ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static void sort_axes(kg_layout *layout)
{
    qsort(layout->axes, layout->space->count, sizeof(kg_axis), compare_axes);
    for (size_t depth = 0; depth < layout->space->count; depth++) {
        const kg_axis *axis = &layout->axes[depth];
        layout->depths[axis->index] = depth;
        layout->mentioned_end += run_of(axis) <= MENTIONED;
        layout->discrete_end += run_of(axis) <= DISCRETE;
        layout->weighted_end += run_of(axis) <= CONTINUOUS;
    }
}

static kg_axis *last_axis(const kg_layout *layout, const kg_condition *condition)
{
    size_t last = 0;
    for (size_t m = 0; m < condition->count; m++)
        if (layout->depths[condition->matches[m].variable] > last)
            last = layout->depths[condition->matches[m].variable];
    return &layout->axes[last];
}

static void file_exclusions(kg_arena *arena, const kg_layout *layout)
{
    const kg_space *space = layout->space;
    for (size_t e = 0; e < space->exclusion_count; e++)
        last_axis(layout, &space->exclusions[e])->exclusion_count++;
    for (size_t e = 0; e < space->exclusion_count; e++) {
        kg_axis *axis = last_axis(layout, &space->exclusions[e]);
        if (!axis->exclusions) {
            axis->exclusions = KG_NEW(arena, const kg_condition *, axis->exclusion_count);
            axis->exclusion_count = 0;
        }
        axis->exclusions[axis->exclusion_count++] = &space->exclusions[e];
    }
}

static void scale_row(const kg_layout *layout, size_t row)
{
    const kg_linear *linear = &layout->space->linears[row];
    const kg_rows *rows = &layout->rows;
    long double largest = 0;
    for (size_t c = 0; c < rows->columns; c++) {
        const kg_axis *axis = &layout->axes[c];
        largest = fmaxl(largest, fabsl((long double)linear->weights[axis->index] * axis->scale));
    }
    const long double shrink = largest > 0 ? ldexpl(1, -ilogbl(largest)) : 1;
    for (size_t c = 0; c < rows->columns; c++) {
        const kg_axis *axis = &layout->axes[c];
        rows->weights[row * rows->columns + c] =
            (double)(shrink * linear->weights[axis->index] * axis->scale);
    }
    /* Scaled terms are below 4, so a limit beyond this one is just as far out of reach. */
    const long double far = 4 * (long double)rows->columns + 1;
    rows->lower[row] = (double)fminl(shrink * linear->lower, far);
    rows->upper[row] = (double)fmaxl(shrink * linear->upper, -far);
}

static void scale_rows(kg_arena *arena, kg_layout *layout)
{
    const size_t count = layout->space->linear_count;
    layout->rows = (kg_rows){.rows = count,
                             .columns = layout->weighted_end,
                             .weights = kg_doubles(arena, count * layout->weighted_end),
                             .lower = kg_doubles(arena, count),
                             .upper = kg_doubles(arena, count)};
    for (size_t r = 0; r < count; r++)
        scale_row(layout, r);
}

const kg_layout *kg_layout_create(kg_arena *arena, const kg_space *space, const double *fixed)
{
    kg_axis *axes = KG_NEW(arena, kg_axis, space->count);
    for (size_t v = 0; v < space->count; v++)
        axes[v] = new_axis(arena, space, v, fixed ? fixed[v] : NAN);
    for (size_t e = 0; e < space->exclusion_count; e++)
        mark_mentioned(axes, &space->exclusions[e]);
    for (size_t v = 0; v < space->count; v++) {
        mark_mentioned(axes, &space->variables[v].when);
        find_generation(axes, v);
        if (axes[v].weighted)
            mark_swaying(axes, v);
        if (axes[v].fixed)
            require(arena, axes, v);
    }
    for (size_t v = 0; v < space->count; v++) {
        if (axes[v].size == 0)
            return NULL;
        axes[v].plain = !axes[v].choices && !axes[v].mentioned && is_plain(axes[v].variable);
        measure_amounts(&axes[v]);
    }
    kg_layout *layout = KG_NEW(arena, kg_layout, 1);
    *layout =
        (kg_layout){.space = space, .axes = axes, .depths = KG_NEW(arena, size_t, space->count)};
    sort_axes(layout);
    file_exclusions(arena, layout);
    scale_rows(arena, layout);
    return layout;
}
