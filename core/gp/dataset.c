#include "core/gp/dataset.h"

bool kg_dataset_varies(const kg_dataset *data)
{
    for (size_t r = 0; r < data->row_count; r++)
        if (data->rows[r].result != data->rows[0].result || data->rows[r].derivative != 0)
            return true;
    return false;
}
