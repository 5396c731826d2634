#include "core/search/penalties.h"

#include "core/surrogate/standing.h"

#include <math.h>

/* How many times farther a penalty lies from the other results than they span. */
static const double PENALTY_RATIO = 20;

/* Halved, so that differences cannot overflow. NaN if there is no result. */
static double loss_of(const kg_evidence *evidence, size_t trial, size_t output)
{
    return kg_sign_of(&evidence->problem->outputs[output]) * kg_result_of(evidence, trial, output) /
           2;
}

/* NaN if there is none. */
static double penalty_of(const kg_evidence *evidence, size_t output)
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
    return ties > 1 && high > low && (worst - high) / PENALTY_RATIO > high - low ? worst : NAN;
}

void kg_fail_penalties(kg_evidence *evidence)
{
    for (size_t o = 0; o < evidence->problem->output_count; o++) {
        if (!kg_is_objective(&evidence->problem->outputs[o]))
            continue;
        const double penalty = penalty_of(evidence, o);
        for (size_t t = 0; !isnan(penalty) && t < evidence->count; t++) {
            if (loss_of(evidence, t, o) != penalty)
                continue;
            evidence->outcomes[t] = KG_FAILED;
            evidence->completed_count--;
            evidence->failed_count++;
        }
    }
}
