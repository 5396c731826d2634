/* Why a space has no valid point. */
#include "core/space/walk.h"

#include <math.h>

static kg_verdict search(kg_arena *arena, const kg_space *space)
{
    kg_mark const mark = kg_arena_mark(arena);
    const kg_layout *layout = kg_layout_create(arena, space, NULL);
    const kg_verdict verdict =
        layout ? kg_walk_anywhere(kg_walker_create(arena, layout), kg_doubles(arena, space->count))
               : KG_NONE_EXISTS;
    kg_arena_release(arena, mark);
    return verdict;
}

/* The space with only a run of its linear constraints, and no exclusions. */
static kg_space with_linears(const kg_space *space, size_t first, size_t count)
{
    return (kg_space){.count = space->count,
                      .variables = space->variables,
                      .linear_count = count,
                      .linears = &space->linears[first]};
}

/* The first linear constraint that cannot join those before it; linear_count if all can. */
static size_t find_culprit(kg_arena *arena, const kg_space *space)
{
    size_t low = 0, high = space->linear_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const kg_space part = with_linears(space, 0, middle + 1);
        if (search(arena, &part) == KG_FOUND)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static kg_status explain_lone(kg_arena *arena, const kg_space *lone, size_t index, kg_error *error)
{
    const kg_linear *linear = lone->linears;
    const kg_layout *layout = kg_layout_create(arena, lone, NULL);
    double least = 0, most = 0;
    for (size_t depth = 0; layout && depth < layout->weighted_end; depth++) {
        const kg_axis *axis = &layout->axes[depth];
        const double weight = linear->weights[axis->index] * axis->scale;
        const double inactive = axis->variable->when.count ? 0 : NAN; /* fmin passes over NaN */
        least += fmin(fmin(weight * axis->low, weight * axis->high), inactive);
        most += fmax(fmax(weight * axis->low, weight * axis->high), inactive);
    }
    if (most < linear->lower || least > linear->upper)
        return kg_fail(error, KG_INVALID,
                       "linear_constraints[%zu] cannot be met: within the variables' bounds its "
                       "sum runs from %.12g to %.12g, and never reaches %.12g",
                       index, least, most, most < linear->lower ? linear->lower : linear->upper);
    return kg_fail(error, KG_INVALID,
                   "linear_constraints[%zu] cannot be met on the variables' steps, levels and "
                   "conditions; use finer steps, or give it a wider min and max",
                   index);
}

kg_status kg_space_check(kg_arena *arena, const kg_space *space, kg_error *error)
{
    const kg_verdict verdict = search(arena, space);
    if (verdict == KG_FOUND)
        return KG_OK;
    if (verdict == KG_GAVE_UP)
        return kg_fail(error, KG_INVALID,
                       "a long search found no point that linear_constraints and exclude allow; "
                       "use finer steps, or a min and a max in place of an equality");
    kg_space unweighted = *space;
    unweighted.linear_count = 0;
    if (search(arena, &unweighted) != KG_FOUND)
        return kg_fail(error, KG_INVALID, "exclude rules out every point; remove an entry");
    const size_t culprit = find_culprit(arena, space);
    if (culprit == space->linear_count)
        return kg_fail(error, KG_INVALID,
                       "exclude rules out every point that meets linear_constraints; remove an "
                       "entry, or loosen a constraint");
    const kg_space lone = with_linears(space, culprit, 1);
    if (search(arena, &lone) != KG_FOUND)
        return explain_lone(arena, &lone, culprit, error);
    return kg_fail(error, KG_INVALID,
                   "linear_constraints[%zu] cannot be met together with those before it; loosen "
                   "one of them",
                   culprit);
}
