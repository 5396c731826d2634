#include "core/search/strategy.h"

#include "core/math/knob.h"
#include "core/math/rank.h"
#include "core/math/vector.h"

enum { MOST_ANCHORS = 5, EARLY_RESULTS = 12 };
static const double DEFAULT_ALPHA = 2, OPTIMISM = 3;
/* How far a point keeps from others that are pending: a little from earlier asks, which may be
 * about to pay off, and visibly within a batch, so that each well of a plate is worth its cost. */
static const double PENDING_SPACING = 0.003, BATCH_SPACING = 0.012;

typedef struct {
    kg_arena *arena;
    const kg_outlook *outlook;
    kg_merit merit;
    kg_ground ground;
    kg_random random;
    size_t turn;
} plan;

static double maximize(plan *self, double *point)
{
    return kg_maximize(self->arena, &self->merit, &self->ground, &self->random, point);
}

static void keep_away_from_pending(plan *self)
{
    const kg_outlook *outlook = self->outlook;
    const double room =
        0.25 * pow((double)outlook->pending_count + 1, -1 / (double)self->merit.dimension);
    kg_ball *balls = KG_NEW(self->arena, kg_ball, outlook->pending_count);
    for (size_t i = 0; i < outlook->pending_count; i++)
        balls[i] =
            (kg_ball){outlook->pending[i],
                      fmin(i < outlook->earlier_count ? PENDING_SPACING : BATCH_SPACING, room)};
    self->ground.balls = balls;
    self->ground.ball_count = outlook->pending_count;
}

/* The reference point lies beyond the front's worst values, so that its ends can grow. */
static void aim_at_front(plan *self)
{
    const kg_outlook *outlook = self->outlook;
    const size_t goals = self->merit.goal_count;
    size_t *front = KG_NEW(self->arena, size_t, outlook->result_count);
    const size_t count =
        kg_nondominated(self->arena, goals, outlook->result_count, outlook->results, front);
    double *reference = kg_doubles(self->arena, goals);
    for (size_t g = 0; g < goals; g++) {
        double best = INFINITY, worst = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            best = fmin(best, outlook->results[front[i] * goals + g]);
            worst = fmax(worst, outlook->results[front[i] * goals + g]);
        }
        reference[g] = count ? worst + KNOB(ref_front, 0.1) * (worst - best) +
                                   KNOB(ref_all, 0.25) * fmax(outlook->worst[g] - best, 0.1)
                             : outlook->worst[g] + 0.5;
    }
    self->merit.front =
        kg_front_create(self->arena, goals, outlook->result_count, outlook->results, reference);
    if (!count)
        return;
    const double **anchors = KG_NEW(self->arena, const double *, count);
    const size_t first = kg_random_below(&self->random, count);
    for (size_t i = 0; i < count; i++)
        anchors[i] = outlook->result_points[front[(first + i) % count]];
    self->ground.anchors = anchors;
    self->ground.anchor_count = count;
}

/* WB2S weighs the improvement so that, where that is highest, it is 100 times the mean. */
static void weigh_improvement(plan *self, double *point)
{
    kg_merit *merit = &self->merit;
    const kg_criterion criterion = merit->criterion;
    merit->criterion = kg_criterion_of(KG_EI);
    if (!isnan(maximize(self, point))) {
        kg_moments at;
        kg_surrogate_batch(merit->goals[0].surrogate, 1, point, &at);
        at.mean *= merit->goals[0].sign;
        const double improvement = exp(kg_log_shortfall(at, merit->aim.best).value);
        if (improvement > 1e-200)
            merit->aim.weight = 100 * fabs(at.mean) / improvement;
    }
    merit->criterion = criterion;
}

/* Wide enough to hold the neighbours that pin down a slope at the best point. Steps that fail
 * land inside and shrink it, and steps that succeed leave the old neighbours behind. */
static double trusted_reach(const plan *self)
{
    const kg_evidence *evidence = self->outlook->evidence;
    const size_t dimension = self->merit.dimension;
    double *distances = kg_doubles(self->arena, evidence->count);
    for (size_t t = 0; t < evidence->count; t++)
        distances[t] =
            kg_unit_distance2(self->ground.space, self->ground.anchors[0], kg_unit_of(evidence, t));
    const size_t wanted = kg_fewer(evidence->count, kg_fewer(dimension, 10) + 2);
    const size_t *nearest = kg_smallest(self->arena, evidence->count, distances, wanted);
    const double radius = sqrt(distances[nearest[wanted - 1]] / (double)dimension);
    return kg_clamp(KNOB(reach, 2) * radius, 1e-4, KNOB(most_reach, 0.25));
}

/* How far a so-so result lies above the best, in the user's units: the yardstick of gains. The
 * first results are used, because later ones crowd around the best. */
static double typical_gap(const plan *self)
{
    const kg_evidence *evidence = self->outlook->evidence;
    const kg_target *goal = &self->merit.goals[0];
    const double best =
        goal->sign * kg_surrogate_to_user(goal->surrogate, goal->sign * self->merit.aim.best);
    double gaps[EARLY_RESULTS];
    size_t count = 0;
    for (size_t t = 0; t < evidence->count && count < EARLY_RESULTS; t++) {
        const double gap = fabs(goal->sign * kg_result_of(evidence, t, goal->output) - best);
        if (gap > 0)
            gaps[count++] = gap;
    }
    return count ? gaps[kg_smallest(self->arena, count, gaps, count / 3 + 1)[count / 3]] : 0;
}

/* A gain on a value, from the surrogate's units to the user's. */
static double gain_for_user(const kg_target *goal, double value, double gain)
{
    return fabs(kg_surrogate_to_user(goal->surrogate, goal->sign * value) -
                kg_surrogate_to_user(goal->surrogate, goal->sign * (value - gain)));
}

static double expected_at(const plan *self, const double *point)
{
    const kg_target *goal = &self->merit.goals[0];
    return goal->sign * kg_surrogate_at(goal->surrogate, point, NULL, NULL).mean;
}

/* Whether the way from a point to a better one leads uphill first. */
static bool ridge_between(const plan *self, const double *from, double value, const double *to)
{
    const size_t dimension = self->merit.dimension;
    double *point = kg_doubles(self->arena, dimension);
    for (size_t step = 1; step <= 4; step++) {
        for (size_t v = 0; v < dimension; v++) {
            if (self->ground.space->variables[v].type == KG_CATEGORICAL && from[v] != to[v])
                return true;
            point[v] = from[v] + (to[v] - from[v]) * (double)step / 5;
        }
        if (expected_at(self, point) > value + 1e-3)
            return true;
    }
    return false;
}

static bool heads_a_basin(const plan *self, const double *point, double value, size_t head_count,
                          const double *const *heads)
{
    for (size_t h = 0; h < head_count; h++)
        if (kg_unit_distance2(self->ground.space, point, heads[h]) < kg_square(KNOB(apart, 0.1)) ||
            !ridge_between(self, point, value, heads[h]))
            return false;
    return true;
}

static bool descend_elsewhere(const plan *self, double *point)
{
    const kg_outlook *outlook = self->outlook;
    const double *heads[8] = {outlook->leaders[0]};
    size_t count = 1;
    for (size_t i = 1; i < outlook->feasible_count && count < (size_t)KNOB(heads, 4); i++) {
        const double value = outlook->results[i];
        if (!heads_a_basin(self, outlook->leaders[i], value, count, heads))
            continue;
        plan local = *self;
        local.ground.anchors = &outlook->leaders[i];
        local.ground.anchor_count = 1;
        local.ground.reach = KNOB(basin_reach, 0.2);
        local.merit.aim.best = value;
        const double score = maximize(&local, point);
        if (exp(score) > KNOB(basin_hope, 0.03) * (value - self->merit.aim.best) &&
            heads_a_basin(self, point, expected_at(self, point), count, heads))
            return true;
        heads[count++] = outlook->leaders[i];
    }
    return false;
}

static kg_origin search_by_itself(plan *self, double *point)
{
    const kg_outlook *outlook = self->outlook;
    const kg_target *goal = &self->merit.goals[0];
    const double results = (double)outlook->evidence->completed_count,
                 dimension = (double)self->merit.dimension;
    self->merit.doubt =
        KNOB(doubt, 1.05) * (1 + KNOB(early_doubt, 0.25) * (dimension + 1) / results);
    self->merit.doubt *= 1 + KNOB(noise_doubt, 0.6) * self->merit.noise / (self->merit.noise + KNOB(noise_half, 0.003));
    self->merit.edge_discount = KNOB(edge, 0.7);

    if (dimension >= KNOB(boxed_from, 20) && self->turn % (size_t)KNOB(box_period, 4))
        self->ground.reach = trusted_reach(self);

    const double score = maximize(self, point);
    if (isnan(score))
        return KG_ORIGIN_FALLBACK;
    if (!outlook->feasible_count)
        return KG_ORIGIN_GLOBAL;
    const double yardstick = typical_gap(self);
    const double gain = gain_for_user(goal, self->merit.aim.best, exp(score)) / yardstick;
    if (gain > exp(KNOB(spent, -10)))
        return KG_ORIGIN_GLOBAL;

    double *near = kg_doubles(self->arena, self->merit.dimension);
    if (self->turn % (size_t)KNOB(polish_every, 2) == 0 && gain > exp(KNOB(finished, -18)))
        return KG_ORIGIN_LOCAL;
    self->ground.reach = 1;
    if (KNOB(basins, 1) && descend_elsewhere(self, near)) {
        kg_copy(self->merit.dimension, near, point);
        return KG_ORIGIN_GLOBAL;
    }
    self->merit.doubt *= KNOB(explore_doubt, 2);
    self->merit.aim.best -= KNOB(explore_margin, 0.03);
    (void)maximize(self, point);
    return KG_ORIGIN_GLOBAL;
}

/* point is scratch. */
static void take_aim(plan *self, kg_acquisition_kind acquisition, double *point)
{
    const kg_search_settings *settings = &self->outlook->evidence->problem->search;
    kg_merit *merit = &self->merit;
    merit->criterion = kg_criterion_of(acquisition ? acquisition : KG_EI);
    self->ground.anchors = self->outlook->leaders;
    self->ground.anchor_count = kg_fewer(self->outlook->leader_count, MOST_ANCHORS);
    if (merit->goal_count > 1)
        aim_at_front(self);
    if (merit->goal_count == 1)
        merit->aim = (kg_aim){kg_value_to_beat(self->outlook),
                              settings->alpha.given ? settings->alpha.value : DEFAULT_ALPHA, 1};
    if (merit->goal_count == 1 && acquisition == KG_WB2S)
        weigh_improvement(self, point);
}

static kg_origin optimize(plan *self, double *point)
{
    const kg_search_settings *settings = &self->outlook->evidence->problem->search;
    const kg_merit *merit = &self->merit;
    take_aim(self, settings->acquisition, point);
    const bool single =
        merit->goal_count == 1 && self->ground.anchor_count && !self->ground.candidates;
    if (single && !settings->phase && !settings->acquisition)
        return search_by_itself(self, point);
    if (single && settings->phase == KG_PHASE_LOCAL) {
        plan local = *self;
        local.ground.reach = trusted_reach(self);
        local.merit.doubt = KNOB(local_doubt, 0.5);
        if (!isnan(maximize(&local, point)))
            return KG_ORIGIN_LOCAL;
    }
    return isnan(maximize(self, point)) ? KG_ORIGIN_FALLBACK : KG_ORIGIN_GLOBAL;
}

static kg_origin explore(plan *self, double *point)
{
    self->merit.criterion = kg_criterion_of(KG_HIGHEST_VARIANCE);
    return isnan(maximize(self, point)) ? KG_ORIGIN_FALLBACK : KG_ORIGIN_GLOBAL;
}

static plan plan_for(kg_arena *arena, const kg_outlook *outlook, kg_ground ground, size_t turn)
{
    const kg_problem *problem = outlook->evidence->problem;
    const kg_rule_kind rule = problem->search.constraint_rule;
    plan self = {
        arena, outlook, outlook->merit, ground, kg_random_stream(problem->seed, "search", turn),
        turn};
    self.merit.doubt = 1;
    self.merit.hard_limits = rule == KG_RULE_MEAN || rule == KG_RULE_OPTIMISTIC;
    self.merit.leeway = rule == KG_RULE_OPTIMISTIC ? OPTIMISM : 0;
    self.ground.reach = 1;
    keep_away_from_pending(&self);
    return self;
}

kg_merit kg_plain_merit(kg_arena *arena, const kg_outlook *outlook, kg_ground ground,
                        kg_acquisition_kind acquisition)
{
    plan self = plan_for(arena, outlook, ground, 0);
    self.merit.criterion = kg_criterion_of(acquisition);
    if (acquisition != KG_HIGHEST_VARIANCE)
        take_aim(&self, acquisition, kg_doubles(arena, ground.space->count));
    return self.merit;
}

kg_origin kg_choose_point(kg_arena *arena, const kg_outlook *outlook, kg_ground ground, size_t turn,
                          double *point)
{
    const kg_problem *problem = outlook->evidence->problem;
    const kg_mark mark = kg_arena_mark(arena);
    plan self = plan_for(arena, outlook, ground, turn);
    const bool explores =
        !kg_objective_count(problem) || problem->search.acquisition == KG_HIGHEST_VARIANCE;
    const kg_origin origin = explores ? explore(&self, point) : optimize(&self, point);
    kg_arena_release(arena, mark);
    return origin;
}
