#include "core/search/verdicts.h"

#include "core/math/vector.h"
#include "core/surrogate/signs.h"

enum { FEWEST_VERDICTS = 3 };
/* Beside a larger limit, a function of size 1 would lose its digits. */
static const double LARGEST_LIMIT = 1e9;

static bool passes(const kg_output *output, double result)
{
    return result >= output->lower && result <= output->upper;
}

static bool holds_verdicts(const kg_dataset *data)
{
    const kg_output *output = data->members->output;
    if (!kg_is_one_sided(data) || data->row_count < FEWEST_VERDICTS ||
        fabs(data->members->pivot) > LARGEST_LIMIT || data->settings->kernel ||
        kg_fixes_hyperparameter(data->settings))
        return false;
    double values[2] = {NAN, NAN};
    for (const kg_row *row = data->rows; row < data->rows + data->row_count; row++) {
        double *value = &values[passes(output, row->result)];
        if (row->direction != KG_VALUE || (!isnan(*value) && *value != row->result))
            return false;
        *value = row->result;
    }
    return !isnan(values[0]) && !isnan(values[1]);
}

bool kg_smooth_verdicts(kg_arena *arena, const kg_problem *problem, kg_dataset *data)
{
    if (!holds_verdicts(data))
        return false;
    const kg_output *output = data->members->output;
    const double limit = data->members->pivot, inwards = isfinite(output->lower) ? 1 : -1;
    const size_t count = kg_fewer(data->row_count, KG_MOST_SIGNS);
    kg_row *rows = KG_NEW(arena, kg_row, count);
    for (size_t r = 0; r < count; r++) {
        rows[r] = data->rows[r];
        rows[r].result = passes(output, rows[r].result) ? 1 : -1;
        rows[r].variance = NAN;
    }
    kg_member *range = KG_NEW(arena, kg_member, 1);
    *range = (kg_member){-1, 1, 0, output};
    *data = (kg_dataset){
        data->space, &kg_output_of(problem, problem->output_count)->model, 1, range, count, rows};
    kg_signs_to_results(arena, data, rows);
    for (size_t r = 0; r < count; r++)
        rows[r].result = limit + inwards * rows[r].result;
    *range = (kg_member){limit - 1, limit + 1, limit, output};
    return true;
}
