#include "core/search/outlook.h"

#include "core/math/rank.h"
#include "core/math/vector.h"
#include "core/search/levels.h"

enum { MOST_BELIEVED_FAILURES = 64 };
/* A broken constraint still gives results to learn from. A mere verdict gives little and a
 * failure none, so their risks count this many times more. */
static const double VERDICT_AVERSION = 2, FAILURE_AVERSION = 5;
/* Allowing for all of the noise would be right only if this were the last trial. */
static const double NOISE_ALLOWED_FOR = 0.7;
static const double DEAR_BOLDNESS = 0.5;

static size_t count_setbacks(const kg_evidence *evidence)
{
    size_t count = 0;
    for (size_t t = evidence->count; t-- && evidence->outcomes[t] != KG_COMPLETED;)
        count += evidence->outcomes[t] == KG_FAILED;
    return count ? count - 1 : 0; /* one may be an accident */
}

/* Without an objective the aim is to learn the plain outputs or, with none, the constraints. */
static bool is_goal(const kg_problem *problem, size_t output)
{
    if (output == problem->output_count)
        return false;
    if (kg_objective_count(problem))
        return kg_is_objective(&problem->outputs[output]);
    for (size_t o = 0; o < problem->output_count; o++)
        if (!kg_is_constraint(&problem->outputs[o]))
            return !kg_is_constraint(&problem->outputs[output]);
    return true;
}

static void find_targets(kg_arena *arena, kg_outlook *outlook)
{
    const kg_problem *problem = outlook->evidence->problem;
    kg_target *goals = KG_NEW(arena, kg_target, problem->output_count);
    kg_target *limits = KG_NEW(arena, kg_target, problem->output_count + 1);
    kg_merit *merit = &outlook->merit;
    *merit = (kg_merit){&problem->space, .dimension = problem->space.count, .goals = goals,
                        .limits = limits};
    for (size_t o = 0; o <= problem->output_count; o++) {
        const kg_output *output = kg_output_of(problem, o);
        kg_surrogate *surrogate = outlook->surrogates[o];
        if (!surrogate)
            continue;
        const double aversion = surrogate->reading == KG_AS_VERDICTS ? VERDICT_AVERSION : 0;
        if (kg_is_constraint(output))
            limits[merit->limit_count++] = (kg_target){
                .output = o,
                .surrogate = surrogate,
                .sign = 1,
                .lower = kg_surrogate_from_user(surrogate, output->lower),
                .upper = kg_surrogate_from_user(surrogate, output->upper),
                .equality = output->role == KG_EQUALITY,
                .strictness = o < problem->output_count ? aversion : FAILURE_AVERSION,
            };
        if (is_goal(problem, o))
            goals[merit->goal_count++] =
                (kg_target){.output = o, .surrogate = surrogate, .sign = kg_sign_of(output)};
    }
    kg_merit_prepare(arena, merit);
}

/* Whether some constraint has been broken by the same amount wherever it was measured, as one
 * that reports only "pass" or "fail" is at first. Then no direction is better than another. */
static bool is_on_a_barren_plain(const kg_outlook *outlook)
{
    const kg_evidence *evidence = outlook->evidence;
    for (size_t o = 0; o < evidence->problem->output_count; o++) {
        const kg_output *output = &evidence->problem->outputs[o];
        if (!kg_is_constraint(output) || outlook->surrogates[o])
            continue;
        for (size_t t = 0; t < evidence->count; t++) {
            const double result = kg_result_of(evidence, t, o);
            if (result < output->lower || result > output->upper)
                return true;
        }
    }
    return false;
}

static void add_result(kg_outlook *outlook, const double *point)
{
    const kg_merit *merit = &outlook->merit;
    double *result = outlook->results + outlook->result_count * merit->goal_count;
    for (size_t g = 0; g < merit->goal_count; g++)
        result[g] = kg_target_mean(&merit->goals[g], point);
    outlook->result_points[outlook->result_count++] = point;
}

/* With noise, the best measurement is mostly the luckiest. */
static void rank_leaders(kg_arena *arena, kg_outlook *outlook, const kg_standing *standing)
{
    const size_t feasible = standing->feasible_count;
    for (size_t i = 0; i < standing->count; i++)
        outlook->leaders[i] = kg_unit_of(outlook->evidence, standing->trials[i]);
    for (size_t i = 0; i < feasible; i++)
        add_result(outlook, outlook->leaders[i]);
    if (outlook->merit.goal_count != 1)
        return;
    const double *values = kg_clone(arena, outlook->results, feasible);
    const size_t *order = kg_smallest(arena, feasible, values, feasible);
    for (size_t i = 0; i < feasible; i++) {
        outlook->leaders[i] = outlook->result_points[i] =
            kg_unit_of(outlook->evidence, standing->trials[order[i]]);
        outlook->results[i] = values[order[i]];
    }
}

/* Nothing is ever told where trials fail, so the doubt there would lure the search for ever. */
static void believe_failures(const kg_outlook *outlook)
{
    const kg_evidence *evidence = outlook->evidence;
    size_t left = kg_believed_failures(evidence);
    for (size_t t = evidence->count; left && t--;) {
        if (evidence->outcomes[t] != KG_FAILED)
            continue;
        left--;
        for (size_t g = 0; g < outlook->merit.goal_count; g++)
            kg_surrogate_believe(outlook->merit.goals[g].surrogate, kg_unit_of(evidence, t), true);
    }
}

size_t kg_believed_failures(const kg_evidence *evidence)
{
    return kg_fewer(evidence->failed_count, MOST_BELIEVED_FAILURES);
}

kg_outlook *kg_outlook_create(kg_arena *arena, const kg_evidence *evidence,
                              const kg_standing *standing, kg_surrogate **surrogates, size_t spare)
{
    kg_outlook *outlook = KG_NEW(arena, kg_outlook, 1);
    *outlook = (kg_outlook){evidence, surrogates, .leader_count = standing->count,
                            .feasible_count = standing->feasible_count, .boldness = 1};
    outlook->setbacks = count_setbacks(evidence);
    find_targets(arena, outlook);
    const size_t goals = outlook->merit.goal_count;
    const bool seeks_feasibility = !standing->feasible_count && outlook->merit.limit_count;
    if ((!goals && !seeks_feasibility) ||
        (!standing->feasible_count && is_on_a_barren_plain(outlook)))
        return NULL;

    const size_t results = standing->feasible_count + spare;
    outlook->leaders = KG_NEW(arena, const double *, standing->count);
    outlook->result_points = KG_NEW(arena, const double *, results);
    outlook->results = kg_doubles(arena, results * goals);
    outlook->pending = KG_NEW(arena, const double *, spare);
    outlook->worst = kg_doubles(arena, goals);
    for (size_t g = 0; g < goals; g++) {
        const kg_target *goal = &outlook->merit.goals[g];
        const kg_member range = kg_surrogate_range(goal->surrogate);
        outlook->worst[g] =
            goal->sign *
            kg_surrogate_from_user(goal->surrogate, goal->sign > 0 ? range.high : range.low);
    }
    rank_leaders(arena, outlook, standing);
    believe_failures(outlook);
    return outlook;
}

void kg_outlook_allow_for_noise(kg_outlook *outlook)
{
    const kg_space *space = outlook->merit.space;
    if (outlook->merit.goal_count != 1 || !outlook->feasible_count ||
        !kg_objective_count(outlook->evidence->problem))
        return;
    kg_surrogate *goal = outlook->merit.goals->surrogate;
    outlook->merit.noise = NOISE_ALLOWED_FOR * kg_surrogate_noise(goal, outlook->leaders[0]);
    /* Where every variable is discrete, only a repeat can show that the best point was lucky. */
    bool continuous = false;
    for (size_t v = 0; v < space->count; v++)
        continuous |= isinf(kg_variable_size(&space->variables[v]));
    if (continuous)
        kg_surrogate_believe(goal, outlook->leaders[0], true);
}

void kg_outlook_pin_target(kg_arena *arena, const kg_outlook *outlook)
{
    const kg_merit *merit = &outlook->merit;
    if (!outlook->leader_count || !kg_objective_count(outlook->evidence->problem) ||
        kg_at_target_fidelity(merit->space, outlook->leaders[0]))
        return;
    double *point = kg_clone(arena, outlook->leaders[0], merit->dimension);
    kg_move_to_target(merit->space, point);
    for (const kg_target *goal = merit->goals; goal < merit->goals + merit->goal_count; goal++)
        kg_surrogate_believe(goal->surrogate, point, true);
}

void kg_outlook_leave_exploring_to_cheap(kg_outlook *outlook)
{
    const kg_merit *merit = &outlook->merit;
    if (merit->goal_count == 1 && kg_levels_agree(merit->goals->surrogate->mixture.experts[0]))
        outlook->boldness = DEAR_BOLDNESS;
}

void kg_outlook_add_pending(kg_outlook *outlook, const double *point)
{
    const kg_merit *merit = &outlook->merit;
    if (kg_at_target_fidelity(merit->space, point) && kg_merit_expects_feasible(merit, point))
        add_result(outlook, point);
    for (const kg_target *limit = merit->limits; limit < merit->limits + merit->limit_count;
         limit++)
        kg_surrogate_believe(limit->surrogate, point, false);
    for (const kg_target *goal = merit->goals; goal < merit->goals + merit->goal_count; goal++)
        kg_surrogate_believe(goal->surrogate, point, false);
    outlook->pending[outlook->pending_count++] = point;
}

/* With nothing feasible yet, any feasible result is a gain, and a good one a little more so.
 * Where all that beats the best keeps failing, aiming lower leads back to where trials run. */
double kg_value_to_beat(const kg_outlook *outlook)
{
    const size_t feasible = outlook->feasible_count;
    double best = outlook->worst[0] + 0.5;
    if (feasible)
        best = outlook->results[kg_fewer(outlook->setbacks, feasible - 1)];
    for (size_t i = feasible; i < outlook->result_count; i++)
        best = fmin(best, outlook->results[i]);
    return best;
}
