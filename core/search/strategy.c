#include "core/search/strategy.h"

#include "core/math/rank.h"
#include "core/math/vector.h"
#include "core/search/accidents.h"
#include "core/search/basins.h"

enum { MOST_NEIGHBOURS = 12, MOST_INFEASIBLE = 24 };
/* With this many variables the far field is too vast to pay, so most asks stay near the best. */
enum { MANY_VARIABLES = 20, GLOBAL_EVERY = 4 };
/* Of a trust region, in unit form. */
static const double LEAST_REACH = 1e-4, MOST_REACH = 0.25;
/* Gains, as shares of a typical result's lag behind the best. Below the first, the best basin
 * gets only every second ask, and below the second none. */
static const double SMALL_GAIN = 3e-5, NO_GAIN = 1e-7;
/* Of the least breach so far, while nothing feasible can be found. */
static const double BREACH_ALLOWED = 0.7;
/* Factors on the model's deviations, and a share of the results' range to aim below the best. */
static const double POLISHING_DOUBT = 0.5, EXPLORING_DOUBT = 2, EXPLORING_MARGIN = 0.04;
/* In unit form: a step too short for any rig, and one that shows a search to have settled. */
static const double NO_STEP = 1e-5, SHORT_STEP = 0.01;

static double distance_from_best(const kg_plan *plan, const double *point)
{
    return sqrt(kg_unit_distance2(plan->ground.space, plan->outlook->leaders[0], point));
}

/* Wide enough to hold the neighbours that pin down a slope at the best point. Steps that fail
 * land inside and shrink it, and steps that succeed leave the old neighbours behind. */
static double trusted_reach(const kg_plan *plan)
{
    const kg_evidence *evidence = plan->outlook->evidence;
    const size_t dimension = plan->merit.dimension;
    double *distances = kg_doubles(plan->arena, evidence->count);
    for (size_t t = 0; t < evidence->count; t++)
        distances[t] = distance_from_best(plan, kg_unit_of(evidence, t));
    const size_t wanted = kg_fewer(evidence->count, kg_fewer(dimension + 2, MOST_NEIGHBOURS));
    const size_t *nearest = kg_smallest(plan->arena, evidence->count, distances, wanted);
    const double radius = distances[nearest[wanted - 1]] / sqrt((double)dimension);
    return kg_clamp(2 * radius, LEAST_REACH, MOST_REACH);
}

/* Whatever the study's own criterion and rule, this aims at a feasible improvement. */
static bool polish(kg_plan plan, double reach, double *point)
{
    plan.merit.criterion = kg_criterion_of(KG_EI);
    plan.merit.hard_limits = false;
    plan.merit.doubt = POLISHING_DOUBT;
    plan.ground.reach = reach;
    return !isnan(kg_plan_maximize(&plan, point));
}

static double goal_for_user(const kg_target *goal, double value)
{
    return kg_surrogate_to_user(goal->surrogate, goal->sign * value);
}

/* An improvement as a share of the typical lag behind the best, in the user's units. */
static double relative_gain(const kg_plan *plan, double improvement)
{
    const kg_outlook *outlook = plan->outlook;
    const kg_target *goal = plan->merit.goals;
    const double best = goal_for_user(goal, plan->merit.aim.best);
    const double lag =
        kg_typical_lag(plan->arena, outlook->evidence, goal->output, outlook->leaders[0], best);
    return isnan(lag) ? INFINITY
                      : fabs(goal_for_user(goal, plan->merit.aim.best - improvement) - best) / lag;
}

/* A fitted model is too sure of itself while results are few or noisy. And its doubt is greatest
 * at the edges of the box, where a result teaches the least. */
static void temper_doubt(kg_plan *plan)
{
    kg_merit *merit = &plan->merit;
    const double scarcity =
        (double)(merit->dimension + 1) / (double)plan->outlook->evidence->completed_count;
    const double noisiness = merit->noise / (merit->noise + KG_LEAST_NOISE);
    merit->doubt = plan->outlook->boldness * (1.05 + 0.4 * scarcity) * (1 + 0.8 * noisiness);
    merit->edge_discount = 1;
}

static kg_origin look_elsewhere(kg_plan plan, double *point)
{
    plan.ground.reach = 1;
    if (kg_descend_elsewhere(&plan, point) && kg_plan_is_news(&plan, point))
        return KG_ORIGIN_GLOBAL;
    plan.merit.doubt *= EXPLORING_DOUBT;
    plan.merit.aim.best -= EXPLORING_MARGIN;
    const bool found = !isnan(kg_plan_maximize(&plan, point)) && kg_plan_is_news(&plan, point);
    return found ? KG_ORIGIN_GLOBAL : KG_ORIGIN_FALLBACK;
}

static bool starved_of_feasibility(const kg_plan *plan)
{
    const size_t patience = kg_fewer(3 * (plan->merit.dimension + 1), MOST_INFEASIBLE);
    return !plan->outlook->feasible_count && plan->merit.limit_count &&
           plan->outlook->evidence->completed_count >= patience;
}

/* The likeliest way to a distant limit in one leap is wherever the model knows least. Asking only
 * for part of the way makes the search close in instead. */
static void relax_limits(kg_plan *plan)
{
    kg_target *limits = KG_NEW(plan->arena, kg_target, plan->merit.limit_count);
    for (size_t l = 0; l < plan->merit.limit_count; l++) {
        limits[l] = plan->merit.limits[l];
        const double mean = kg_target_mean(&limits[l], plan->outlook->leaders[0]);
        limits[l].upper += BREACH_ALLOWED * fmax(mean - limits[l].upper, 0);
        limits[l].lower -= BREACH_ALLOWED * fmax(limits[l].lower - mean, 0);
    }
    plan->merit.limits = limits;
}

/* A region narrower than the steps of discrete variables holds no new point, and is given up. */
static double maximize_within_trust(kg_plan *plan, double *point)
{
    if (plan->merit.dimension >= MANY_VARIABLES && plan->turn % GLOBAL_EVERY) {
        plan->ground.reach = trusted_reach(plan);
        const double score = kg_maximize_past_accidents(plan, point);
        if (!isnan(score))
            return score;
    }
    plan->ground.reach = 1;
    return kg_maximize_past_accidents(plan, point);
}

static kg_origin search_by_default(kg_plan *plan, double *point)
{
    const bool starved = starved_of_feasibility(plan);
    /* The objective usually pulls against the constraints, and a model that errs on its side keeps
     * the search just outside them. So every second ask leaves it out. */
    if (starved && plan->turn % 2) {
        plan->merit.goal_count = 0;
        return isnan(kg_plan_maximize(plan, point)) ? KG_ORIGIN_FALLBACK : KG_ORIGIN_GLOBAL;
    }
    if (starved)
        relax_limits(plan);
    temper_doubt(plan);
    const double score = maximize_within_trust(plan, point);
    if (isnan(score))
        return KG_ORIGIN_FALLBACK;
    const bool settled = plan->outlook->feasible_count && !plan->outlook->setbacks;
    const double gain = settled ? relative_gain(plan, exp(score)) : INFINITY;
    const bool worth_polishing =
        gain > NO_GAIN && plan->turn % 2 && !kg_plan_trials_within(plan, point, NO_STEP);
    if (!(gain > SMALL_GAIN) && !worth_polishing)
        return look_elsewhere(*plan, point);
    const bool boxed = plan->ground.reach < 1;
    return boxed || distance_from_best(plan, point) < SHORT_STEP ? KG_ORIGIN_LOCAL
                                                                 : KG_ORIGIN_GLOBAL;
}

/* A named criterion may creep, and a lenient rule closes in from the infeasible side. So once
 * they keep returning to one place, every second ask polishes. */
static kg_origin search_as_told(kg_plan *plan, bool may_polish, double *point)
{
    const bool may_dare = plan->merit.front != NULL;
    if (isnan(may_dare ? kg_maximize_past_accidents(plan, point) : kg_plan_maximize(plan, point)))
        return KG_ORIGIN_FALLBACK;
    if (!may_polish || plan->turn % 2 || kg_plan_trials_within(plan, point, SHORT_STEP) < 2)
        return KG_ORIGIN_GLOBAL;
    double *polished = kg_doubles(plan->arena, plan->merit.dimension);
    kg_plan from_here = *plan;
    from_here.ground.anchors = (const double *const[]){point};
    from_here.ground.anchor_count = 1;
    if (!polish(from_here, 5 * SHORT_STEP, polished) ||
        distance_from_best(plan, polished) < NO_STEP)
        return KG_ORIGIN_GLOBAL;
    kg_copy(plan->merit.dimension, polished, point);
    return KG_ORIGIN_LOCAL;
}

static kg_origin follow(kg_plan *plan, double *point)
{
    const kg_search_settings *settings = &plan->outlook->evidence->problem->search;
    const bool has_best =
        plan->merit.goal_count == 1 && plan->ground.anchor_count && !plan->ground.candidates;
    if (has_best && settings->phase == KG_PHASE_LOCAL && polish(*plan, trusted_reach(plan), point))
        return KG_ORIGIN_LOCAL;
    const bool free_phase = has_best && settings->phase == KG_PHASE_AUTO;
    if (free_phase && !settings->acquisition && !plan->merit.hard_limits)
        return search_by_default(plan, point);
    return search_as_told(plan, free_phase, point);
}

kg_origin kg_choose_point(kg_arena *arena, const kg_outlook *outlook, kg_ground ground, size_t turn,
                          double *point)
{
    const kg_mark mark = kg_arena_mark(arena);
    kg_plan plan =
        kg_plan_create(arena, outlook, ground, kg_acquisition_of(outlook->evidence->problem), turn);
    const kg_origin origin = follow(&plan, point);
    kg_arena_release(arena, mark);
    return origin;
}
