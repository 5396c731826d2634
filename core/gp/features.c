#include "core/gp/features.h"

#include "core/math/linear.h"
#include "core/math/vector.h"

/* Past this many, only the levels that have been seen get an indicator of their own. */
enum { MOST_PLAIN_LEVELS = 64 };
/* A stretched variable is linear up to one part in this many of its range. */
static const double STRETCH = 1000;

bool kg_can_log_input(const kg_variable *variable)
{
    const bool numeric = variable->type == KG_FLOAT || variable->type == KG_INT;
    return numeric && !variable->log && variable->min > 0 && variable->max > 1.05 * variable->min &&
           isfinite(variable->max / variable->min);
}

uint32_t kg_stretch_bit(const kg_space *space, size_t variable)
{
    const kg_variable *described = &space->variables[variable];
    const bool numeric = described->type == KG_FLOAT || described->type == KG_INT;
    return numeric && described->min == 0 && variable < 32 ? 1U << variable : 0;
}

static size_t levels_of(const kg_variable *variable)
{
    return variable->level_count + variable->retired_count;
}

static kg_feature_span indicators(kg_arena *arena, const kg_dataset *data, size_t variable)
{
    const size_t levels = levels_of(&data->space->variables[variable]);
    if (levels <= MOST_PLAIN_LEVELS)
        return (kg_feature_span){.count = levels};
    size_t *slots = KG_NEW(arena, size_t, levels), count = 1; /* the unseen share slot 0 */
    for (size_t r = 0; r < data->row_count; r++) {
        const double level = data->rows[r].point[variable];
        if (level >= 0 && !slots[(size_t)level])
            slots[(size_t)level] = count++;
    }
    return (kg_feature_span){.count = count, .slots = slots};
}

kg_features kg_features_create(kg_arena *arena, const kg_dataset *data, const kg_form *form)
{
    const kg_space *space = data->space;
    kg_feature_span *spans = KG_NEW(arena, kg_feature_span, space->count);
    kg_features features = {space, .spans = spans, .fidelity = space->count, .fidelity_levels = 1};
    const size_t fidelity = kg_space_fidelity(space);
    if (fidelity < space->count &&
        levels_of(&space->variables[fidelity]) * data->member_count <= KG_MOST_TASKS) {
        features.fidelity = fidelity;
        features.fidelity_levels = levels_of(&space->variables[fidelity]);
    }
    for (size_t v = 0; v < space->count; v++) {
        const kg_variable *variable = &space->variables[v];
        if (v == features.fidelity || variable->type == KG_CATEGORICAL)
            continue;
        spans[v] = (kg_feature_span){.first = features.count++, .count = 1};
        if (form->stretched & kg_stretch_bit(space, v))
            spans[v].growth = STRETCH;
        if (form->log_inputs && kg_can_log_input(variable))
            spans[v].growth = variable->max / variable->min - 1;
    }
    features.ordered_count = features.count;
    for (size_t v = 0; v < space->count; v++) {
        if (v == features.fidelity || space->variables[v].type != KG_CATEGORICAL)
            continue;
        spans[v] = indicators(arena, data, v);
        spans[v].first = features.count;
        features.count += spans[v].count;
    }
    return features;
}

/* Below the lower bound the log goes on as a line, since the value may not be positive. */
static double logged(double growth, double unit)
{
    return (unit > 0 ? log1p(growth * unit) : growth * unit) / log1p(growth);
}

void kg_features_of(const kg_features *features, const double *unit, double *values)
{
    kg_fill(features->count - features->ordered_count, 0, values + features->ordered_count);
    values[features->count] = 1;
    for (size_t v = 0; v < features->space->count; v++) {
        const kg_feature_span *span = &features->spans[v];
        if (!span->count)
            continue;
        if (span->first < features->ordered_count)
            values[span->first] =
                (span->growth > 0 ? logged(span->growth, unit[v]) : unit[v]) - 0.5;
        else if (unit[v] >= 0)
            values[span->first + (span->slots ? span->slots[(size_t)unit[v]] : (size_t)unit[v])] =
                1;
    }
}

double kg_feature_slope(const kg_features *features, size_t variable, double unit)
{
    const double growth = features->spans[variable].growth;
    return growth > 0 ? growth / (1 + growth * fmax(unit, 0)) / log1p(growth) : 1;
}

size_t kg_task_of(const kg_features *features, size_t member, const double *unit)
{
    if (features->fidelity == features->space->count)
        return member;
    const kg_variable *variable = &features->space->variables[features->fidelity];
    const double last = (double)features->fidelity_levels - 1;
    const double steps = variable->type == KG_ORDINAL ? (double)variable->level_count - 1 : 1;
    const size_t level = (size_t)round(kg_clamp(unit[features->fidelity] * steps, 0, last));
    return member * features->fidelity_levels + level;
}
