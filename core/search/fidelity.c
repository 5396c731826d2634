/* Only a result at the target can be the best, so that is scored by its expected improvement. A
 * cheaper one only informs. It is scored by the improvement on the best that the model already
 * foresees, times the share of the doubt that it would remove. Each is divided by its cost. */
#include "core/search/fidelity.h"

#include "core/math/vector.h"
#include "core/search/plan.h"

enum { MOST_FORESEEN = 256 };
/* A cheap result also steers the trials that follow, which one step's gain leaves out. */
static const double SIDE_BENEFIT = 30;
/* In the surrogate's units: what it is worth to have a first result at the target. */
static const double FIRST_RESULT = 0.005;
/* In deviations: a limit farther off than this is not in doubt. */
static const double IN_DOUBT = 2;

typedef struct {
    const kg_batch *batch;
    const kg_variable *variable;
    kg_plan plan;
    double *best, best_score;
} auction;

/* The share of the variance at the first point of a pair that a result at the second removes. */
static double share_of_target(kg_arena *arena, const kg_merit *merit, const kg_target *target,
                              const double *pair)
{
    const size_t fidelity = kg_space_fidelity(merit->space);
    if (target->surrogate->target_only)
        return pair[fidelity] == pair[merit->dimension + fidelity];
    double joint[4];
    kg_surrogate_covariance(arena, target->surrogate, pair, (kg_matrix){2, 2, 2, joint});
    const double noise = kg_surrogate_noise(target->surrogate, pair + merit->dimension);
    const double share = kg_square(joint[1]) / (joint[0] * (joint[3] + noise * noise));
    return share > 0 ? fmin(share, 1) : 0;
}

static double share_learned(kg_arena *arena, const kg_merit *merit, const double *pair)
{
    double share = 0;
    for (const kg_target *goal = merit->goals; goal < merit->goals + merit->goal_count; goal++)
        share = fmax(share, share_of_target(arena, merit, goal, pair));
    for (const kg_target *limit = merit->limits; limit < merit->limits + merit->limit_count;
         limit++) {
        const kg_moments at = kg_target_belief(limit, pair);
        if (fmin(at.mean - limit->lower, limit->upper - at.mean) < IN_DOUBT * at.sd)
            share = fmax(share, share_of_target(arena, merit, limit, pair));
    }
    return share;
}

static double score_of(const kg_plan *plan, const double *point)
{
    double score;
    kg_merit_batch(plan->arena, &plan->merit, 1, point, &score);
    return score;
}

/* A coarse mesh may crash where the fine one does not. Failure is the last of the limits. */
static double log_chance_to_run(const kg_plan *plan, const double *point)
{
    const kg_merit *merit = &plan->merit;
    if (!plan->outlook->surrogates[plan->outlook->evidence->problem->output_count])
        return 0;
    const kg_target *success = &merit->limits[merit->limit_count - 1];
    const kg_moments at = kg_target_belief(success, point);
    return (1 + success->strictness) * kg_log_probability(at, success->lower, success->upper).value;
}

/* Offers a point of the target at every level. */
static void bid(auction *self, const double *point, double score_at_target)
{
    const kg_merit *merit = &self->plan.merit;
    kg_arena *arena = self->plan.arena;
    double *pair = kg_doubles(arena, 2 * merit->dimension), *other = pair + merit->dimension;
    kg_copy(merit->dimension, point, pair);
    const double informing = log(SIDE_BENEFIT) + score_of(&self->plan, point);
    for (size_t level = 0; level < self->variable->level_count; level++) {
        kg_copy(merit->dimension, point, other);
        const bool is_target = level == self->variable->target;
        if (!is_target && !(kg_batch_move_to_level(self->batch, level, other) &&
                            kg_plan_is_news(&self->plan, other)))
            continue;
        const double score =
            (is_target ? score_at_target : informing + log_chance_to_run(&self->plan, other)) +
            log(share_learned(arena, merit, pair) / self->variable->costs[level]);
        if (score > self->best_score) {
            self->best_score = score;
            kg_copy(merit->dimension, other, self->best);
        }
    }
}

/* Of the leaders and the latest trials, moved to the target, the best that is expected to be
 * feasible. Returns its mean, or infinity if there is none. */
static double foresee_best(const auction *self, double *best)
{
    const kg_batch *batch = self->batch;
    const kg_outlook *outlook = self->plan.outlook;
    const kg_merit *merit = &self->plan.merit;
    const size_t latest = kg_fewer(batch->taken_count, MOST_FORESEEN);
    const double *recent = batch->taken + (batch->taken_count - latest) * merit->dimension;
    const size_t leaders = latest < batch->taken_count ? outlook->leader_count : 0;
    double *point = kg_doubles(batch->arena, merit->dimension), lowest = INFINITY;
    for (size_t i = 0; i < latest + leaders; i++) {
        kg_copy(merit->dimension,
                i < latest ? recent + i * merit->dimension : outlook->leaders[i - latest], point);
        kg_move_to_target(merit->space, point);
        const double mean = kg_target_mean(merit->goals, point);
        if (mean < lowest && kg_merit_expects_feasible(merit, point)) {
            lowest = mean;
            kg_copy(merit->dimension, point, best);
        }
    }
    return lowest;
}

static void bid_against_foreseen(auction *self, const double *chosen, const double *foreseen,
                                 double mean)
{
    kg_plan *plan = &self->plan;
    const bool first = !plan->outlook->result_count;
    if (first)
        plan->merit.aim.best = mean + FIRST_RESULT;
    kg_plan at_target = *plan;
    at_target.merit.doubt = plan->outlook->boldness;

    plan->merit.aim.best = fmin(plan->merit.aim.best, mean);

    bid(self, chosen, score_of(&at_target, chosen));

    double *scout = kg_doubles(plan->arena, plan->merit.dimension);
    kg_plan scouting = *plan;
    scouting.ground.anchors = (const double *const[]){foreseen};
    scouting.ground.anchor_count = 1;
    /* The chosen point of a search with no result yet is merely a safe one. */
    if (!isnan(kg_plan_maximize(&scouting, scout)))
        bid(self, scout, first ? score_of(&at_target, scout) : -INFINITY);
}

void kg_choose_fidelity(const kg_batch *batch, const kg_outlook *outlook, double *point)
{
    const size_t dimension = batch->ground.space->count;
    if (batch->fidelity == dimension)
        return;
    kg_arena *arena = batch->arena;
    const kg_mark mark = kg_arena_mark(arena);
    const kg_problem *problem = outlook->evidence->problem;
    const bool improves = kg_objective_count(problem);
    auction self = {
        .batch = batch,
        .variable = &problem->space.variables[batch->fidelity],
        .plan = kg_plan_create(arena, outlook, batch->ground,
                               improves ? KG_EI : KG_HIGHEST_VARIANCE, batch->taken_count),
        .best = point,
        .best_score = -INFINITY,
    };
    self.plan.merit.edge_discount = 1;
    const double *chosen = kg_clone(arena, point, dimension);
    double *foreseen = kg_doubles(arena, dimension);
    const double mean =
        improves && outlook->merit.goal_count == 1 ? foresee_best(&self, foreseen) : INFINITY;
    if (isfinite(mean))
        bid_against_foreseen(&self, chosen, foreseen, mean);
    else
        bid(&self, chosen, score_of(&self.plan, chosen));
    kg_arena_release(arena, mark);
}
