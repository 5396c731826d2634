/* Total Sobol indices of the posterior mean over the bounds, by Jansen's estimator. Length scales
 * would not do: a variable that acts through the trend has a long one, however much it matters. */
#include "core/model/fitted.h"

#include "core/math/random.h"
#include "core/math/vector.h"

enum { FEWEST_DRAWS = 4, MOST_DRAWS = 1024 };
static const double WORK = 5e7;

static double mean_at(kg_surrogate *surrogate, const double *raw, double *natural, double *unit)
{
    const kg_space *space = surrogate->mixture.data->space;
    kg_space_from_unit(space, raw, natural);
    kg_space_to_unit(space, natural, unit);
    const kg_member range = kg_surrogate_range(surrogate);
    const double mean =
        kg_surrogate_to_user(surrogate, kg_surrogate_at(surrogate, unit, NULL, NULL).mean);
    /* A warp can turn a small overshoot in a far corner into a number that swamps the rest. */
    return kg_clamp((mean / 2 - range.low / 2) / (range.high / 2 - range.low / 2), -2, 3);
}

static double draw(const kg_variable *variable, kg_random *random)
{
    if (variable->type != KG_CATEGORICAL && variable->type != KG_ORDINAL)
        return kg_random_uniform(random);
    return kg_variable_to_unit(variable, (double)kg_random_below(random, variable->level_count));
}

double *kg_importance(kg_arena *arena, kg_surrogate *surrogate)
{
    const kg_dataset *data = surrogate->mixture.data;
    const kg_space *space = data->space;
    const size_t dimension = space->count;
    const double each =
        (double)(dimension + 1) * (double)(dimension + 10) * (double)data->row_count;
    const size_t draws = (size_t)kg_clamp(WORK / each, FEWEST_DRAWS, MOST_DRAWS);
    double *shares = kg_zeros(arena, dimension), *raw = kg_doubles(arena, dimension);
    double *natural = kg_doubles(arena, dimension), *unit = kg_doubles(arena, dimension);
    kg_random random = kg_random_stream(0, "importance", 0);
    for (size_t v = 0; v < dimension; v++)
        raw[v] = draw(&space->variables[v], &random);

    /* Winding stairs: each step redraws one variable, and starts from the step before. */
    double before = mean_at(surrogate, raw, natural, unit), total = 0;
    for (size_t step = 0; step < draws * dimension; step++) {
        const size_t v = step % dimension;
        raw[v] = draw(&space->variables[v], &random);
        const double after = mean_at(surrogate, raw, natural, unit);
        shares[v] += kg_square(after - before);
        total += kg_square(after - before);
        before = after;
    }
    for (size_t v = 0; v < dimension; v++)
        shares[v] = total > 1e-20 ? shares[v] / total : 0;
    return shares;
}
