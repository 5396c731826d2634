#include "core/search/accidents.h"

#include "core/math/vector.h"

enum { MOST_WITNESSES = 16 };

/* How many failures lie nearer to a point than any completed trial. */
static size_t count_witnesses(const kg_evidence *evidence, const double *point)
{
    const kg_space *space = &evidence->problem->space;
    double nearest = INFINITY;
    for (size_t t = 0; t < evidence->count; t++)
        if (evidence->outcomes[t] == KG_COMPLETED)
            nearest = fmin(nearest, kg_unit_distance2(space, point, kg_unit_of(evidence, t)));
    size_t count = 0;
    for (size_t t = 0; t < evidence->count; t++)
        count += evidence->outcomes[t] == KG_FAILED &&
                 kg_unit_distance2(space, point, kg_unit_of(evidence, t)) < nearest;
    return count;
}

/* Each failure halves how often a place is tried, so a real wall costs few trials. */
static bool worth_daring(const kg_plan *plan, const double *point)
{
    const kg_outlook *outlook = plan->outlook;
    if (!plan->merit.front && kg_target_mean(plan->merit.goals, point) >= outlook->results[0])
        return false;
    const size_t witnesses = kg_fewer(count_witnesses(outlook->evidence, point), MOST_WITNESSES);
    return plan->turn % ((size_t)1 << witnesses) == 0;
}

double kg_maximize_past_accidents(kg_plan *plan, double *point)
{
    const kg_outlook *outlook = plan->outlook;
    if (outlook->feasible_count && outlook->surrogates[outlook->evidence->problem->output_count]) {
        kg_plan daring = *plan;
        daring.merit.limit_count--; /* success is the last */
        const double score = kg_plan_maximize(&daring, point);
        if (!isnan(score) && worth_daring(plan, point))
            return score;
    }
    return kg_plan_maximize(plan, point);
}
