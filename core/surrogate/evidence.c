#include "core/surrogate/evidence.h"

#include "core/math/vector.h"

enum { RECENT_TRIALS = 1000, ABANDONED_BEFORE_SUSPICION = 3 };
static const double SAME_PLACE = 0.05;

static const kg_output success = {
    .name = "success",
    .role = KG_INEQUALITY,
    .lower = 0,
    .upper = INFINITY,
    .model = {.kernel = KG_MATERN52,
              .mean = KG_MEAN_LINEAR,
              .transform = KG_TRANSFORM_NONE,
              .signal_variance = {true, 1},
              .experts = 1},
};

const kg_output *kg_output_of(const kg_problem *problem, size_t output)
{
    return output < problem->output_count ? &problem->outputs[output] : &success;
}

double kg_result_of(const kg_evidence *evidence, size_t trial, size_t output)
{
    const kg_outcome outcome = evidence->outcomes[trial];
    if (output < evidence->problem->output_count)
        return outcome == KG_COMPLETED ? evidence->trials[trial].results[output] : NAN;
    if (outcome == KG_FAILED)
        return -1;
    return outcome == KG_COMPLETED ? 1 : NAN;
}

double kg_unit_distance2(const kg_space *space, const double *a, const double *b)
{
    double sum = 0;
    for (size_t v = 0; v < space->count; v++)
        sum += space->variables[v].type == KG_CATEGORICAL ? a[v] != b[v] : kg_square(a[v] - b[v]);
    return sum;
}

static double target_of(const kg_variable *fidelity)
{
    return kg_variable_to_unit(fidelity, (double)fidelity->target);
}

void kg_move_to_target(const kg_space *space, double *point)
{
    const size_t fidelity = kg_space_fidelity(space);
    point[fidelity] = target_of(&space->variables[fidelity]);
}

bool kg_at_target_fidelity(const kg_space *space, const double *point)
{
    const size_t fidelity = kg_space_fidelity(space);
    return fidelity == space->count || point[fidelity] == target_of(&space->variables[fidelity]);
}

size_t kg_coupled_outputs(const kg_problem *problem, size_t output, size_t *outputs)
{
    const size_t group = kg_output_of(problem, output)->model.group;
    size_t count = 0;
    for (size_t o = 0; o <= problem->output_count; o++)
        if (o == output || (group && kg_output_of(problem, o)->model.group == group))
            outputs[count++] = o;
    return count;
}

/* Pre-emption strikes anywhere. A point that hangs its worker leaves nothing completed nearby. */
static bool keeps_being_abandoned(const kg_evidence *evidence, size_t first, size_t trial)
{
    size_t counts[KG_ABANDONED + 1] = {0};
    for (size_t t = first; t < evidence->count; t++)
        if (kg_unit_distance2(&evidence->problem->space, kg_unit_of(evidence, t),
                              kg_unit_of(evidence, trial)) < kg_square(SAME_PLACE))
            counts[evidence->trials[t].outcome]++;
    return counts[KG_ABANDONED] >= ABANDONED_BEFORE_SUSPICION * (1 + counts[KG_COMPLETED]);
}

kg_evidence kg_evidence_create(kg_arena *arena, const kg_problem *problem,
                               const kg_history *history)
{
    const size_t count = history->count, dimension = problem->space.count;
    double *units = kg_doubles(arena, count * dimension);
    kg_evidence evidence = {problem, count, history->trials, units,
                            .outcomes = KG_NEW(arena, kg_outcome, count)};
    for (size_t t = 0; t < count; t++)
        kg_space_to_unit(&problem->space, history->trials[t].point, units + t * dimension);

    const size_t recent = count - kg_fewer(count, RECENT_TRIALS);
    for (size_t t = 0; t < count; t++) {
        kg_outcome outcome = history->trials[t].outcome;
        if (outcome == KG_ABANDONED && t >= recent && keeps_being_abandoned(&evidence, recent, t))
            outcome = KG_FAILED;
        evidence.outcomes[t] = outcome;
        evidence.completed_count += outcome == KG_COMPLETED;
        evidence.failed_count += outcome == KG_FAILED;
    }
    return evidence;
}
