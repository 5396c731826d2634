/* A value is in a surrogate's units. A length is in the user's, scaled so that the best result is 0
 * and the worst is 1. */
#include "core/search/frontier.h"

#include "core/math/vector.h"
#include "core/search/dominance.h"

/* How far the reference point lies beyond the front: a share of its extent, and a share of its
 * distance from the worst result. A far one grows the ends, and a near one fills the middle. */
static const double FRONT_MARGIN = 0.1, FAR_MARGIN = 0.5, NEAR_MARGIN = 0.05;
/* A result that gains less than this in one objective, for each unit lost in the others, does not
 * move the reference point. */
static const double LEAST_TRADE = 0.02;
/* How far below the best value a gain counts, and a factor on that for each result that ties with
 * the best. Ties suggest a bound, such as a cost of 0, that a Gaussian belief cannot know of. */
static const double FLOOR_MARGIN = 0.5, TIE_FACTOR = 0.2, TIE = 1e-9;
/* A factor on the deviations: a front has many places to gain, so no ask needs to gamble. */
static const double FRONT_DOUBT = 0.7;

static double length_of_result(const kg_target *goal, double result)
{
    const kg_member range = kg_surrogate_range(goal->surrogate);
    const double share = (result / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
    return goal->sign > 0 ? share : 1 - share;
}

/* A warp may end at the worst result, so beyond that a length is taken for a value. */
static double value_of(const kg_target *goal, double length)
{
    const kg_member range = kg_surrogate_range(goal->surrogate);
    const double within = kg_clamp(length, 0, 1), share = goal->sign > 0 ? within : 1 - within;
    const double result = (1 - share) * range.low + share * range.high;
    return goal->sign *
               kg_surrogate_from_user(goal->surrogate, kg_clamp(result, range.low, range.high)) +
           length - within;
}

static double length_of(const void *context, double value)
{
    const kg_target *goal = context;
    const double within = fmin(value, value_of(goal, 1));
    const double result = kg_surrogate_to_user(goal->surrogate, goal->sign * within);
    return fmax(length_of_result(goal, result), -FLOOR_MARGIN) + value - within;
}

typedef struct {
    double low, high;
} extent;

static extent extent_of(size_t goals, const double *table, size_t count, const size_t *rows)
{
    extent span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        span.low = fmin(span.low, table[rows[i] * goals]);
        span.high = fmax(span.high, table[rows[i] * goals]);
    }
    return span;
}

/* Lists the results that are still on the front once each objective takes in a little of the rest.
 */
static size_t fair_trades(const kg_plan *plan, const double *lengths, size_t count,
                          const size_t *front, size_t *fair)
{
    const size_t goals = plan->merit.goal_count;
    double *tilted = kg_zeros(plan->arena, count * goals);
    for (size_t g = 0; g < goals; g++) {
        const extent span = extent_of(goals, lengths + g, count, front);
        for (size_t i = 0; i < count; i++) {
            const double scaled = lengths[front[i] * goals + g] / fmax(span.high - span.low, TIE);
            for (size_t other = 0; other < goals; other++)
                tilted[i * goals + other] += other == g ? scaled : LEAST_TRADE * scaled;
        }
    }
    const size_t kept = kg_nondominated(plan->arena, goals, count, tilted, fair);
    for (size_t i = 0; i < kept; i++)
        fair[i] = front[fair[i]];
    return kept;
}

static double floor_margin(const kg_evidence *evidence, const kg_target *goal)
{
    double ties = 0;
    for (size_t t = 0; t < evidence->count; t++)
        ties += fabs(length_of_result(goal, kg_result_of(evidence, t, goal->output))) < TIE;
    return FLOOR_MARGIN * pow(TIE_FACTOR, fmax(ties - 1, 0));
}

static const kg_ruler *rulers_for(const kg_plan *plan, size_t count, const size_t *front)
{
    const kg_outlook *outlook = plan->outlook;
    const size_t goals = plan->merit.goal_count;
    double *lengths = kg_doubles(plan->arena, outlook->result_count * goals);
    for (size_t i = 0; i < count; i++)
        for (size_t g = 0, at = front[i] * goals; g < goals; g++, at++)
            lengths[at] = length_of(&plan->merit.goals[g], outlook->results[at]);
    size_t *fair = KG_NEW(plan->arena, size_t, count);
    const size_t fair_count = fair_trades(plan, lengths, count, front, fair);

    kg_ruler *rulers = KG_NEW(plan->arena, kg_ruler, goals);
    for (size_t g = 0; g < goals; g++) {
        const kg_target *goal = &plan->merit.goals[g];
        const extent span =
            count ? extent_of(goals, lengths + g, fair_count, fair) : (extent){0, 1};
        const double best =
            count ? extent_of(goals, outlook->results + g, count, front).low : value_of(goal, 0);
        const double margin = plan->turn % 2 ? NEAR_MARGIN : FAR_MARGIN;
        const double reference =
            span.high + FRONT_MARGIN * (span.high - span.low) + margin * fmax(1 - span.low, 0.1);
        rulers[g] = (kg_ruler){best - floor_margin(outlook->evidence, goal),
                               fmax(value_of(goal, reference), best), length_of, goal};
    }
    return rulers;
}

void kg_aim_at_front(kg_plan *plan)
{
    const kg_outlook *outlook = plan->outlook;
    const size_t goals = plan->merit.goal_count;
    size_t *front = KG_NEW(plan->arena, size_t, outlook->result_count);
    const size_t count =
        kg_nondominated(plan->arena, goals, outlook->result_count, outlook->results, front);
    plan->merit.front = kg_front_create(plan->arena, goals, outlook->result_count, outlook->results,
                                        rulers_for(plan, count, front));
    plan->merit.doubt = FRONT_DOUBT;
    plan->merit.edge_discount = 1;
    if (!count)
        return;

    const double **anchors = KG_NEW(plan->arena, const double *, count);
    const size_t first = kg_random_below(&plan->random, count);
    for (size_t i = 0; i < count; i++)
        anchors[i] = outlook->result_points[front[(first + i) % count]];
    plan->ground.anchors = anchors;
    plan->ground.anchor_count = count;
}
