#include "tests/core/space/spaces.h"

#include "tests/check_main.h"

#include <math.h>
#include <string.h>

kg_space space_of(size_t count, kg_variable each)
{
    kg_variable *variables = KG_NEW(arena, kg_variable, count);
    for (size_t v = 0; v < count; v++)
        variables[v] = each;
    return (kg_space){.count = count, .variables = variables};
}

kg_variable *variable_of(const kg_space *space, size_t index)
{
    return (kg_variable *)&space->variables[index];
}

static void *appended(const void *items, size_t *count, const void *item, size_t size)
{
    char *grown = kg_alloc(arena, *count + 1, size);
    if (*count)
        memcpy(grown, items, *count * size);
    memcpy(grown + (*count)++ * size, item, size);
    return grown;
}

void add_linear(kg_space *space, const double *weights, double lower, double upper)
{
    double *copy = kg_doubles(arena, space->count);
    for (size_t v = 0; v < space->count; v++)
        copy[v] = weights ? weights[v] : 1;
    const kg_linear linear = {copy, lower, upper};
    space->linears = appended(space->linears, &space->linear_count, &linear, sizeof linear);
}

void add_match(kg_condition *condition, size_t variable, size_t count, const double *values)
{
    const kg_match match = {variable, count, kg_clone(arena, values, count)};
    condition->matches = appended(condition->matches, &condition->count, &match, sizeof match);
}

void add_exclusion(kg_space *space, kg_condition condition)
{
    space->exclusions =
        appended(space->exclusions, &space->exclusion_count, &condition, sizeof condition);
}

kg_space mixture_of(size_t count, double step)
{
    kg_space space = space_of(count, STEPPED(0, 1, step));
    add_linear(&space, NULL, 1, 1);
    return space;
}

bool condition_is_met(const kg_condition *condition, const double *natural)
{
    size_t met = 0;
    for (size_t m = 0; m < condition->count; m++)
        for (size_t i = 0; i < condition->matches[m].count; i++)
            met += natural[condition->matches[m].variable] == condition->matches[m].values[i];
    return met == condition->count;
}

static bool is_value_of(const kg_variable *variable, double value)
{
    if (variable->level_count)
        return value == (int)value && value >= 0 && value < (double)variable->level_count;
    if (variable->type == KG_INT && value != round(value))
        return false;
    const double steps = variable->step > 0 ? (value - variable->min) / variable->step : 0;
    return value >= variable->min && value <= variable->max && fabs(steps - round(steps)) < 1e-9;
}

static bool is_met(const kg_space *space, const kg_linear *linear, const double *natural)
{
    long double sum = 0, size = 0;
    for (size_t v = 0; v < space->count; v++) {
        const double *numbers = space->variables[v].level_numbers;
        if (isnan(natural[v]))
            continue;
        const long double value = numbers ? numbers[(size_t)natural[v]] : natural[v];
        sum += value * linear->weights[v];
        size += (fabsl(value) + fabs(space->variables[v].min)) * fabs(linear->weights[v]);
    }
    return sum >= linear->lower - 1e-11 * size && sum <= linear->upper + 1e-11 * size;
}

const char *find_fault(const kg_space *space, const double *fixed, const double *natural)
{
    for (size_t v = 0; v < space->count; v++) {
        if (condition_is_met(&space->variables[v].when, natural) == (bool)isnan(natural[v]))
            return "a variable is wrongly active or inactive";
        if (fixed && !isnan(fixed[v]) && natural[v] != fixed[v])
            return "a fixed value has changed";
        if (!(fixed && natural[v] == fixed[v]) && !isnan(natural[v]) &&
            !is_value_of(&space->variables[v], natural[v]))
            return "a value is off its bounds, steps or levels";
    }
    for (size_t c = 0; c < space->linear_count; c++)
        if (!is_met(space, &space->linears[c], natural))
            return "a linear constraint is broken";
    for (size_t e = 0; e < space->exclusion_count; e++)
        if (condition_is_met(&space->exclusions[e], natural))
            return "the point is excluded";
    return NULL;
}

double *checked_natural(const kg_region *region, const double *fixed, const double *unit)
{
    const kg_space *space = kg_region_space(region);
    double *natural = kg_doubles(arena, space->count);
    kg_region_to_natural(region, unit, natural);
    const char *fault = find_fault(space, fixed, natural);
    if (fault || !kg_space_admits(space, natural))
        ck_abort_msg("%s", fault ? fault : "a valid point is not admitted");
    return natural;
}
