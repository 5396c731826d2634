#include "core/search/levels.h"

#include "core/math/vector.h"
#include "core/surrogate/evidence.h"
#include "core/surrogate/subset.h"

enum { FEWEST_AT_TARGET = 6 };
static const double LEAST_CORRELATION = 0.5, CLOSE_CORRELATION = 0.9;

size_t kg_rows_at_target(const kg_dataset *data)
{
    size_t count = 0;
    for (size_t r = 0; r < data->row_count; r++)
        count += kg_at_target_fidelity(data->space, data->rows[r].point);
    return count;
}

/* The target's strongest with another level, or NaN if the process has none of its own. */
static double correlation_of(const kg_gp *gp)
{
    const size_t tasks = gp->task_count, target = kg_gp_target_task(gp, 0);
    const double *with_target = gp->coupling + target * tasks;
    double strongest = NAN;
    for (size_t task = 0; gp->data->member_count == 1 && task < tasks; task++) {
        if (task == target)
            continue;
        const double scale = sqrt(with_target[target] * gp->coupling[task * tasks + task]);
        strongest = fmax(strongest, fabs(with_target[task]) / scale);
    }
    return strongest;
}

bool kg_levels_mislead(const kg_gp *gp)
{
    return correlation_of(gp) <= LEAST_CORRELATION &&
           kg_rows_at_target(gp->data) >= FEWEST_AT_TARGET;
}

bool kg_levels_agree(const kg_gp *gp)
{
    return correlation_of(gp) > CLOSE_CORRELATION &&
           kg_rows_at_target(gp->data) < gp->data->row_count;
}

void kg_keep_target_level(kg_arena *arena, kg_dataset *data)
{
    size_t *at_target = KG_NEW(arena, size_t, data->row_count);
    for (size_t r = 0; r < data->row_count; r++)
        at_target[r] = kg_at_target_fidelity(data->space, data->rows[r].point);
    kg_dataset *kept = kg_subset(arena, data, at_target, 1);
    if (!kg_dataset_varies(kept))
        return;
    kg_member *range = KG_NEW(arena, kg_member, 1);
    *range = kg_member_of(data->members->output, 0, kept->row_count, kept->rows);
    kept->members = range;
    *data = *kept;
}
