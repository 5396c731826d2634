#include "core/search/plan.h"

#include "core/math/vector.h"
#include "core/search/frontier.h"

enum { MOST_ANCHORS = 5 };
/* In deviations. */
static const double DEFAULT_ALPHA = 2, OPTIMISM = 3;
/* How far a point keeps from others that are pending: a little from earlier asks, which may be
 * about to pay off, and visibly within a batch, so that each well of a plate is worth its cost. */
static const double PENDING_SPACING = 0.003, BATCH_SPACING = 0.012;
/* In unit form. */
static const double NO_NEWS = 1e-3;

double kg_plan_maximize(kg_plan *plan, double *point)
{
    return kg_maximize(plan->arena, &plan->merit, &plan->ground, &plan->random, point);
}

size_t kg_plan_trials_within(const kg_plan *plan, const double *point, double distance)
{
    const kg_evidence *evidence = plan->outlook->evidence;
    size_t count = 0;
    for (size_t t = 0; t < evidence->count; t++)
        count += kg_unit_distance2(plan->ground.space, point, kg_unit_of(evidence, t)) <
                 kg_square(distance);
    return count;
}

bool kg_plan_is_news(const kg_plan *plan, const double *point)
{
    if (plan->merit.noise > KG_LEAST_NOISE)
        return true;
    const kg_outlook *outlook = plan->outlook;
    for (size_t i = outlook->earlier_count; i < outlook->pending_count; i++)
        if (kg_unit_distance2(plan->ground.space, point, outlook->pending[i]) < kg_square(NO_NEWS))
            return false;
    return !kg_plan_trials_within(plan, point, NO_NEWS);
}

static void keep_away_from_pending(kg_plan *plan)
{
    const kg_outlook *outlook = plan->outlook;
    const double room =
        0.25 * pow((double)outlook->pending_count + 1, -1 / (double)plan->merit.dimension);
    kg_ball *balls = KG_NEW(plan->arena, kg_ball, outlook->pending_count);
    for (size_t i = 0; i < outlook->pending_count; i++) {
        const double spacing = i < outlook->earlier_count ? PENDING_SPACING : BATCH_SPACING;
        balls[i] = (kg_ball){outlook->pending[i], fmin(spacing, room)};
    }
    plan->ground.balls = balls;
    plan->ground.ball_count = outlook->pending_count;
}

/* WB2S weighs the improvement so that, where that is highest, it is 100 times the mean. */
static double improvement_weight(kg_plan plan)
{
    double *point = kg_doubles(plan.arena, plan.merit.dimension);
    plan.merit.criterion = kg_criterion_of(KG_EI);
    if (isnan(kg_plan_maximize(&plan, point)))
        return 1;
    const kg_moments at = kg_target_belief(plan.merit.goals, point);
    const double improvement = exp(kg_log_shortfall(at, plan.merit.aim.best).value);
    return improvement > 1e-200 ? 100 * fabs(at.mean) / improvement : 1;
}

kg_plan kg_plan_create(kg_arena *arena, const kg_outlook *outlook, kg_ground ground,
                       kg_acquisition_kind acquisition, size_t turn)
{
    const kg_problem *problem = outlook->evidence->problem;
    const kg_search_settings *settings = &problem->search;
    const kg_random random = kg_random_stream(problem->seed, "search", turn);
    kg_plan plan = {arena, outlook, outlook->merit, ground, random, turn};
    kg_merit *merit = &plan.merit;
    merit->criterion = kg_criterion_of(acquisition);
    merit->doubt = 1;
    merit->hard_limits = settings->constraint_rule == KG_RULE_MEAN ||
                         settings->constraint_rule == KG_RULE_OPTIMISTIC;
    merit->leeway = settings->constraint_rule == KG_RULE_OPTIMISTIC ? OPTIMISM : 0;
    plan.ground.reach = 1;
    keep_away_from_pending(&plan);
    if (acquisition == KG_HIGHEST_VARIANCE)
        return plan;

    plan.ground.anchors = outlook->leaders;
    plan.ground.anchor_count = kg_fewer(outlook->leader_count, MOST_ANCHORS);
    if (merit->goal_count > 1)
        kg_aim_at_front(&plan);
    if (merit->goal_count == 1) {
        merit->aim.best = kg_value_to_beat(outlook);
        merit->aim.alpha = settings->alpha.given ? settings->alpha.value : DEFAULT_ALPHA;
        merit->aim.weight = acquisition == KG_WB2S ? improvement_weight(plan) : 1;
    }
    return plan;
}
