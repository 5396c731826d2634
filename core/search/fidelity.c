#include "core/search/fidelity.h"

#include "core/math/vector.h"

/* A cheap result teaches about its surroundings too, which the share at one point leaves out. */
static const double SIDE_BENEFIT = 2;

/* The share of the target's variance that a result at another level would remove. pair holds the
 * point at the target, and then at that level. */
static double share_learned(kg_arena *arena, const kg_merit *merit, const double *pair)
{
    const size_t count = merit->goal_count ? merit->goal_count : merit->limit_count;
    const kg_target *targets = merit->goal_count ? merit->goals : merit->limits;
    double sum = 0;
    for (size_t t = 0; t < count; t++) {
        double joint[4];
        kg_surrogate_covariance(arena, targets[t].surrogate, pair, (kg_matrix){2, 2, 2, joint});
        const double noise = kg_surrogate_noise(targets[t].surrogate, pair + merit->dimension);
        const double share = kg_square(joint[1]) / (joint[0] * (joint[3] + noise * noise));
        sum += share > 0 ? fmin(share, 1) : 0;
    }
    return sum / (double)count;
}

/* Only a result at the target can be the best. The surer an improvement is, the less there is
 * to gain from hearing of it first. */
static double worth_of_knowing(const kg_outlook *outlook, const double *point)
{
    if (outlook->merit.goal_count != 1 || !outlook->result_count)
        return 1;
    const kg_moments at = kg_target_belief(outlook->merit.goals, point);
    return fmin(kg_log_shortfall(at, kg_value_to_beat(outlook)).d_sd * at.sd, 1);
}

void kg_choose_fidelity(const kg_batch *batch, const kg_outlook *outlook, double *point)
{
    const size_t dimension = batch->ground.space->count;
    if (batch->fidelity == dimension)
        return;
    const kg_variable *variable = &batch->ground.space->variables[batch->fidelity];
    const kg_mark mark = kg_arena_mark(batch->arena);
    double *pair = kg_doubles(batch->arena, 2 * dimension), *other = pair + dimension;
    kg_copy(dimension, point, pair);
    kg_copy(dimension, point, other);
    const double worth = SIDE_BENEFIT * worth_of_knowing(outlook, point);
    double best =
        share_learned(batch->arena, &outlook->merit, pair) / variable->costs[variable->target];
    for (size_t level = 0; level < variable->level_count; level++) {
        kg_copy(dimension, pair, other);
        if (level == variable->target || !kg_batch_move_to_level(batch, level, other))
            continue;
        const double value =
            worth * share_learned(batch->arena, &outlook->merit, pair) / variable->costs[level];
        if (value > best) {
            best = value;
            kg_copy(dimension, other, point);
        }
    }
    kg_arena_release(batch->arena, mark);
}
