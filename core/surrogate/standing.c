#include "core/surrogate/standing.h"

#include "core/math/rank.h"
#include "core/math/vector.h"

enum { FEWEST_LAGS = 2, MOST_LAGS = 12 };
/* In unit form. */
static const double APART = 0.1;

/* Infinite unless the trial meets the constraints and has every objective. */
static double merit_key(const kg_evidence *evidence, size_t index)
{
    const kg_problem *problem = evidence->problem;
    const kg_trial *trial = &evidence->trials[index];
    if (evidence->outcomes[index] != KG_COMPLETED || !kg_results_feasible(problem, trial->results))
        return INFINITY;
    double key = 0;
    size_t objectives = 0;
    for (size_t o = 0; o < problem->output_count; o++) {
        if (!kg_is_objective(&problem->outputs[o]))
            continue;
        if (!isfinite(trial->results[o]))
            return INFINITY;
        key = kg_sign_of(&problem->outputs[o]) * trial->results[o];
        objectives++;
    }
    return objectives == 1 ? key : -(double)index;
}

static double excess(const kg_output *output, double result)
{
    return fmax(fmax(output->lower / 2 - result / 2, result / 2 - output->upper / 2), 0);
}

/* Each constraint counts as a share of its own worst breach, and as 1 if it was not measured. */
static void add_breaches(const kg_evidence *evidence, size_t output, double *keys)
{
    const kg_output *constraint = &evidence->problem->outputs[output];
    double worst = 0;
    for (size_t t = 0; t < evidence->count; t++)
        worst = fmax(worst, excess(constraint, kg_result_of(evidence, t, output)));
    for (size_t t = 0; t < evidence->count; t++) {
        const double result = kg_result_of(evidence, t, output);
        if (isnan(result))
            keys[t] += 1;
        else if (worst > 0)
            keys[t] += excess(constraint, result) / worst;
    }
}

static void append_smallest(kg_arena *arena, kg_standing *standing, size_t count,
                            const double *keys, size_t most)
{
    const size_t wanted = kg_fewer(count, most - standing->count);
    const size_t *order = kg_smallest(arena, count, keys, wanted);
    for (size_t i = 0; i < wanted && keys[order[i]] < INFINITY; i++)
        standing->trials[standing->count++] = order[i];
}

/* Adds the completed trials that count, or those that do not. Returns how many it added for their
 * merit, ahead of the rest. */
static size_t append_kind(kg_arena *arena, const kg_evidence *evidence, bool counting, size_t most,
                          kg_standing *standing)
{
    const kg_problem *problem = evidence->problem;
    double *merits = kg_doubles(arena, evidence->count);
    double *breaches = kg_doubles(arena, evidence->count);
    for (size_t t = 0; t < evidence->count; t++) {
        const bool wanted = evidence->outcomes[t] == KG_COMPLETED &&
                            kg_point_counts(problem, evidence->trials[t].point) == counting;
        merits[t] = wanted ? merit_key(evidence, t) : INFINITY;
        breaches[t] = wanted && merits[t] == INFINITY ? 0 : INFINITY;
    }
    const size_t before = standing->count;
    append_smallest(arena, standing, evidence->count, merits, most);
    const size_t added = standing->count - before;
    if (standing->count == most)
        return added;
    for (size_t o = 0; o < problem->output_count; o++)
        if (kg_is_constraint(&problem->outputs[o]))
            add_breaches(evidence, o, breaches);
    append_smallest(arena, standing, evidence->count, breaches, most);
    return added;
}

kg_standing kg_standing_of(kg_arena *arena, const kg_evidence *evidence, size_t most)
{
    kg_standing standing = {.trials = KG_NEW(arena, size_t, kg_fewer(most, evidence->count))};
    const kg_mark mark = kg_arena_mark(arena);
    standing.feasible_count = append_kind(arena, evidence, true, most, &standing);
    kg_arena_release(arena, mark);
    if (standing.count < kg_fewer(most, evidence->completed_count))
        (void)append_kind(arena, evidence, false, most, &standing);
    kg_arena_release(arena, mark);
    return standing;
}

double kg_typical_lag(kg_arena *arena, const kg_evidence *evidence, size_t output,
                      const double *point, double best)
{
    double lags[MOST_LAGS];
    size_t count = 0;
    for (size_t t = 0; t < evidence->count && count < MOST_LAGS; t++) {
        lags[count] = fabs(kg_result_of(evidence, t, output) - best);
        count += lags[count] > 0 && kg_unit_distance2(&evidence->problem->space, point,
                                                      kg_unit_of(evidence, t)) > kg_square(APART);
    }
    return count < FEWEST_LAGS ? NAN : lags[kg_smallest(arena, count, lags, count)[3 * count / 10]];
}
