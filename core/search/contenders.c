#include "core/search/contenders.h"

#include "core/math/vector.h"
#include "core/search/dominance.h"

enum { MOST_ON_FRONT = 1000 };

size_t kg_keep_front(kg_arena *arena, const kg_evidence *evidence, size_t count, size_t *trials)
{
    const kg_mark mark = kg_arena_mark(arena);
    const kg_problem *problem = evidence->problem;
    const size_t objectives = kg_objective_count(problem);
    double *values = kg_doubles(arena, count * objectives), *next = values;
    for (size_t i = 0; i < count; i++)
        for (size_t o = 0; o < problem->output_count; o++)
            if (kg_is_objective(&problem->outputs[o]))
                *next++ = kg_sign_of(&problem->outputs[o]) * kg_result_of(evidence, trials[i], o);
    size_t *front = KG_NEW(arena, size_t, count);
    const size_t kept = kg_nondominated(arena, objectives, count, values, front);
    for (size_t i = 0; i < kept; i++)
        front[i] = trials[front[i]];
    for (size_t i = 0; i < kept; i++)
        trials[i] = front[i];
    kg_arena_release(arena, mark);
    return kept;
}

/* By trial. The exact front of a long history can take seconds, so this one grows a piece at a
 * time, and is thinned evenly whenever it is too large. */
static const bool *find_front(kg_arena *arena, const kg_evidence *evidence, const kg_standing *all)
{
    size_t *front = KG_NEW(arena, size_t, 2 * (size_t)MOST_ON_FRONT), count = 0;
    for (size_t next = 0; next < all->feasible_count;) {
        while (count < 2 * (size_t)MOST_ON_FRONT && next < all->feasible_count)
            front[count++] = all->trials[next++];
        const size_t found = kg_keep_front(arena, evidence, count, front);
        count = kg_fewer(found, MOST_ON_FRONT);
        for (size_t i = 1; i < count; i++)
            front[i] = front[i * (found - 1) / (count - 1)];
    }
    bool *on_front = KG_NEW(arena, bool, evidence->count);
    for (size_t i = 0; i < count; i++)
        on_front[front[i]] = true;
    return on_front;
}

kg_standing kg_contenders_of(kg_arena *arena, const kg_evidence *evidence, size_t most)
{
    if (kg_objective_count(evidence->problem) <= 1)
        return kg_standing_of(arena, evidence, most);
    kg_standing standing = {.trials = KG_NEW(arena, size_t, MOST_ON_FRONT)};
    const kg_mark mark = kg_arena_mark(arena);
    const kg_standing all = kg_standing_of(arena, evidence, evidence->count);
    const bool *on_front = find_front(arena, evidence, &all);
    for (size_t i = 0; i < all.feasible_count; i++)
        if (on_front[all.trials[i]])
            standing.trials[standing.count++] = all.trials[i];
    for (size_t i = 0; i < all.count && standing.count < MOST_ON_FRONT; i++)
        if (!on_front[all.trials[i]])
            standing.trials[standing.count++] = all.trials[i];
    standing.feasible_count = kg_fewer(all.feasible_count, standing.count);
    kg_arena_release(arena, mark);
    return standing;
}
