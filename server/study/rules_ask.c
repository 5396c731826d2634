#include "server/study/rules.h"

#include <math.h>

static size_t left_of(size_t limit, int64_t used)
{
    if (limit == 0)
        return SIZE_MAX;
    return limit > (size_t)used ? limit - (size_t)used : 0;
}

bool kg_rule_allow(kg_scope *scope, const kg_study *study, bool leased, size_t *count)
{
    const kg_spec *spec = study->spec;
    const int64_t pending = study->counts[KG_STATUS_PENDING];
    const int64_t finished = study->counts[KG_STATUS_COMPLETED] + study->counts[KG_STATUS_FAILED];
    const size_t budget = left_of(spec->budget, pending + finished);
    const size_t room = left_of(spec->max_pending, pending);
    if (budget == 0 && (!leased || left_of(spec->budget, finished) == 0))
        return KG_REFUSE(scope, KG_FAULT_BUDGET_SPENT, NULL,
                         "the budget of %zu trials is spent; PATCH the study to raise it",
                         spec->budget);
    if (study->state == KG_PAUSED)
        return KG_REFUSE(scope, KG_FAULT_PAUSED, NULL,
                         "the study is paused; PATCH it with {\"state\": \"running\"} to go on");
    if (budget == 0)
        return KG_REFUSE(scope, KG_FAULT_WAITING_FOR_LEASES, NULL,
                         "the rest of the budget is leased out; ask again later, in case a lease "
                         "has run out");
    if (room == 0)
        return KG_REFUSE(scope, KG_FAULT_TOO_MANY_PENDING, NULL,
                         "max_pending is %zu; tell or cancel a pending trial, or ask again later",
                         spec->max_pending);
    *count = *count < budget ? *count : budget;
    *count = *count < room ? *count : room;
    return true;
}

kg_trial_row kg_rule_hand_out(kg_arena *arena, const kg_spec *spec, const kg_ask *ask,
                              const kg_suggestion *suggestion, kg_now now)
{
    kg_trial_row trial = {
        .status = KG_STATUS_PENDING,
        .origin = (int)suggestion->origin,
        .point = suggestion->point,
        .results = kg_nans(arena, spec->outputs.count),
        .predicted = suggestion->predicted,
        .worker = ask->worker,
        .key = ask->key,
        .created_at = now.wall,
    };
    (void)kg_rule_renew(&trial, ask->lease_seconds, now);
    return trial;
}

bool kg_rule_renew(kg_trial_row *trial, double lease_seconds, kg_now now)
{
    if (trial->status != KG_STATUS_PENDING && trial->status != KG_STATUS_EXPIRED)
        return false;
    const bool revived = trial->status == KG_STATUS_EXPIRED;
    trial->status = KG_STATUS_PENDING;
    if (lease_seconds > 0)
        trial->lease_seconds = lease_seconds;
    if (trial->lease_seconds > 0)
        trial->deadline = now.uptime + trial->lease_seconds;
    return revived || trial->lease_seconds > 0;
}

void kg_rule_expire(kg_trial_row *trial)
{
    trial->status = KG_STATUS_EXPIRED;
    trial->deadline = 0;
}

bool kg_rule_score(const kg_spec *spec, const double *point, const double *results, double *score)
{
    const kg_problem *problem = &spec->problem;
    if (kg_objective_count(problem) != 1)
        return false;
    /* A spec lists its objectives first. */
    *score = problem->outputs[0].role == KG_MAXIMIZE ? -results[0] : results[0];
    return !isnan(*score) && kg_results_feasible(problem, results) &&
           kg_point_counts(problem, point);
}
