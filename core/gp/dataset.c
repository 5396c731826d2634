#include "core/gp/dataset.h"

#include <math.h>

bool kg_dataset_varies(const kg_dataset *data)
{
    for (size_t r = 0; r < data->row_count; r++)
        if (data->rows[r].result != data->rows[0].result || data->rows[r].derivative != 0)
            return true;
    return false;
}

bool kg_is_one_sided(const kg_dataset *data)
{
    const kg_output *output = data->members->output;
    return data->member_count == 1 && output->role == KG_INEQUALITY &&
           isfinite(output->lower) != isfinite(output->upper);
}
