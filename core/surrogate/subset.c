#include "core/surrogate/subset.h"

#include "core/gp/fit.h"
#include "core/math/vector.h"

kg_dataset *kg_subset(kg_arena *arena, const kg_dataset *data, const size_t *labels, size_t label)
{
    kg_dataset *subset = KG_NEW(arena, kg_dataset, 1);
    kg_row *rows = KG_NEW(arena, kg_row, data->row_count);
    *subset = *data;
    subset->rows = rows;
    subset->row_count = 0;
    bool wanted = false;
    for (size_t r = 0; r < data->row_count; r++) {
        if (data->rows[r].direction == KG_VALUE)
            wanted = labels[r] == label;
        if (wanted)
            rows[subset->row_count++] = data->rows[r];
    }
    return subset;
}

kg_dataset kg_prefix(const kg_dataset *data, size_t most_rows)
{
    kg_dataset prefix = *data;
    prefix.row_count = kg_fewer(data->row_count, most_rows);
    return prefix;
}

kg_values kg_values_of(kg_arena *arena, const kg_dataset *data)
{
    kg_values values = {0, KG_NEW(arena, size_t, data->row_count)};
    for (size_t r = 0; r < data->row_count; r++)
        if (data->rows[r].direction == KG_VALUE)
            values.rows[values.count++] = r;
    return values;
}

const kg_model_settings *kg_without_warp(kg_arena *arena, const kg_model_settings *settings)
{
    kg_model_settings *plain = KG_NEW(arena, kg_model_settings, 1);
    *plain = *settings;
    if (plain->transform == KG_TRANSFORM_AUTO)
        plain->transform = KG_TRANSFORM_NONE;
    return plain;
}

kg_choice kg_choice_clone(kg_arena *arena, const kg_choice *choice)
{
    kg_choice copy = *choice;
    copy.theta = kg_clone(arena, choice->theta, choice->parameter_count);
    return copy;
}

kg_gp *kg_gp_of(kg_arena *arena, const kg_dataset *data, const kg_choice *choice, size_t spare)
{
    kg_gp *gp = kg_gp_create(arena, data, &choice->form, spare);
    return kg_gp_apply(arena, gp, choice->theta) ? gp : NULL;
}

kg_gp *kg_gp_refit(kg_arena *arena, const kg_dataset *data, kg_effort effort, kg_choice *choice,
                   size_t spare)
{
    const kg_dataset sample = kg_prefix(data, KG_SAMPLE_ROWS);
    if (kg_choose(arena, &sample, effort, choice) == -INFINITY)
        return NULL;
    return kg_gp_of(arena, data, choice, spare);
}
