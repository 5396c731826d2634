#include "core/search/criteria.h"

#include <math.h>

/* Gains below this share of the results' range are told apart linearly. */
static const double SMALL_GAIN = 1e-4;

/* A log for gains that may be negative. Being increasing, it moves no optimum. */
static kg_score like_a_log(kg_score gain)
{
    const double slope = 1 / hypot(gain.value, SMALL_GAIN);
    return (kg_score){asinh(gain.value / SMALL_GAIN), slope * gain.d_mean, slope * gain.d_sd};
}

static kg_score expected_improvement(kg_moments at, const kg_aim *aim)
{
    return kg_log_shortfall(at, aim->best);
}

/* With no margin, the surest improvement is a vanishing step from the best point. */
static kg_score probability_of_improvement(kg_moments at, const kg_aim *aim)
{
    return kg_log_probability(at, -INFINITY, aim->best - SMALL_GAIN);
}

static kg_score lower_confidence_bound(kg_moments at, const kg_aim *aim)
{
    return like_a_log((kg_score){aim->best - at.mean + aim->alpha * at.sd, -1, aim->alpha});
}

/* Watson and Barnes's criterion, scaled as by Bartoli et al. */
static kg_score scaled_wb2(kg_moments at, const kg_aim *aim)
{
    const kg_score log_ei = kg_log_shortfall(at, aim->best);
    const double ei = aim->weight * exp(log_ei.value);
    return like_a_log(
        (kg_score){ei + aim->best - at.mean, ei * log_ei.d_mean - 1, ei * log_ei.d_sd});
}

static kg_score wb2(kg_moments at, const kg_aim *aim)
{
    return scaled_wb2(at, &(kg_aim){.best = aim->best, .weight = 1});
}

static kg_score lowest_mean(kg_moments at, const kg_aim *aim)
{
    return like_a_log((kg_score){aim->best - at.mean, -1, 0});
}

static kg_score highest_variance(kg_moments at, const kg_aim *aim)
{
    (void)aim;
    return (kg_score){log(at.sd), 0, 1 / at.sd};
}

static const kg_criterion criteria[] = {
    [KG_EI] = expected_improvement,
    [KG_PI] = probability_of_improvement,
    [KG_LCB] = lower_confidence_bound,
    [KG_WB2] = wb2,
    [KG_WB2S] = scaled_wb2,
    [KG_LOWEST_MEAN] = lowest_mean,
    [KG_HIGHEST_VARIANCE] = highest_variance,
};

kg_criterion kg_criterion_of(kg_acquisition_kind kind)
{
    return criteria[kind];
}

double kg_criterion_amount(kg_acquisition_kind kind, double score)
{
    const bool is_log = kind == KG_EI || kind == KG_PI || kind == KG_HIGHEST_VARIANCE;
    return is_log ? exp(score) : SMALL_GAIN * sinh(score);
}
