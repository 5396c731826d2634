#include "core/search/penalties.h"

#include "core/surrogate/standing.h"

#include <math.h>

/* How many times farther a recurring penalty lies from the other results than they span. */
static const double PENALTY_RATIO = 20;
/* How many typical lags behind the best a result has diverged, even if it never recurs. */
static const double DIVERGED = 1e6;

/* Halved, so that differences cannot overflow. NaN if there is no result. */
static double loss_of(const kg_evidence *evidence, size_t trial, size_t output)
{
    const double sign = kg_sign_of(&evidence->problem->outputs[output]);
    return sign * kg_result_of(evidence, trial, output) / 2;
}

/* A feasible one, if there is any. The count of trials if none has a result. */
static size_t best_trial(const kg_evidence *evidence, size_t output)
{
    size_t best = evidence->count;
    double lowest = INFINITY;
    bool found_feasible = false;
    for (size_t t = 0; t < evidence->count; t++) {
        const double loss = loss_of(evidence, t, output);
        if (isnan(loss) || (found_feasible && loss >= lowest))
            continue;
        const bool feasible = kg_results_feasible(evidence->problem, evidence->trials[t].results);
        if (feasible || (!found_feasible && loss < lowest)) {
            best = t;
            lowest = loss;
            found_feasible = feasible;
        }
    }
    return best;
}

/* The worst loss, if it recurs and stands far apart. Otherwise infinity. */
static double recurring_penalty(const kg_evidence *evidence, size_t output)
{
    double worst = -INFINITY, low = INFINITY, high = -INFINITY;
    for (size_t t = 0; t < evidence->count; t++)
        worst = fmax(worst, loss_of(evidence, t, output));
    size_t ties = 0;
    for (size_t t = 0; t < evidence->count; t++) {
        const double loss = loss_of(evidence, t, output);
        ties += loss == worst;
        if (loss < worst) {
            low = fmin(low, loss);
            high = fmax(high, loss);
        }
    }
    const bool apart = high > low && (worst - high) / PENALTY_RATIO > high - low;
    return ties > 1 && apart ? worst : INFINITY;
}

static void fail_penalties_of(kg_arena *arena, kg_evidence *evidence, size_t output)
{
    const size_t best = best_trial(evidence, output);
    if (best == evidence->count)
        return;
    const double lowest = loss_of(evidence, best, output);
    const double lag = kg_typical_lag(arena, evidence, output, kg_unit_of(evidence, best),
                                      kg_result_of(evidence, best, output));
    const double penalty = fmin(recurring_penalty(evidence, output), lowest + DIVERGED * lag / 2);
    for (size_t t = 0; t < evidence->count; t++) {
        const double loss = loss_of(evidence, t, output);
        if (loss >= penalty && loss > lowest) {
            evidence->outcomes[t] = KG_FAILED;
            evidence->completed_count--;
            evidence->failed_count++;
        }
    }
}

void kg_fail_penalties(kg_arena *arena, kg_evidence *evidence)
{
    for (size_t o = 0; o < evidence->problem->output_count; o++)
        if (kg_is_objective(&evidence->problem->outputs[o]))
            fail_penalties_of(arena, evidence, o);
}
