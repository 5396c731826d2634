#include "core/search/clipping.h"

#include "core/math/vector.h"
#include "core/surrogate/evidence.h"

enum { FEWEST_CLIPPED = 2, FEWEST_VIOLATIONS = 2, MOST_LEARNED = 200 };
/* The log of a probability so high that hearing it confirmed would change nothing. */
static const double FOREGONE = -1e-3;
/* A point is taken to lie this much inside the limit, in the surrogate's units, for each unit of
 * distance from the nearest violation. Without that, the search would only creep. */
static const double LEAST_SLOPE = 0.3;

static bool looks_clipped(const kg_dataset *data)
{
    const kg_output *output = data->members->output;
    if (!kg_is_one_sided(data) || data->settings->experts > 1)
        return false;
    size_t clipped = 0, violations = 0;
    double last_violation = NAN;
    for (const kg_row *row = data->rows; row < data->rows + data->row_count; row++) {
        if (row->result > output->lower && row->result < output->upper)
            return false;
        if (row->direction != KG_VALUE)
            continue;
        if (row->result == data->members->pivot) {
            clipped++;
        } else {
            violations += row->result != last_violation;
            last_violation = row->result;
        }
    }
    return clipped >= FEWEST_CLIPPED && violations >= FEWEST_VIOLATIONS;
}

kg_clipping kg_find_clipping(kg_arena *arena, const kg_dataset *data)
{
    if (!looks_clipped(data))
        return (kg_clipping){data, KG_NEW(arena, kg_dataset, 1)};
    size_t *at_limit = KG_NEW(arena, size_t, data->row_count);
    for (size_t r = 0; r < data->row_count; r++)
        at_limit[r] = data->rows[r].result == data->members->pivot;
    kg_dataset *clipped = kg_subset(arena, data, at_limit, 1);
    clipped->row_count = kg_fewer(clipped->row_count, MOST_LEARNED);
    kg_dataset *measured = kg_subset(arena, data, at_limit, 0);
    measured->settings = kg_without_warp(arena, data->settings); /* one could end at the limit */
    return (kg_clipping){measured, clipped};
}

static double distance_to_rows(const kg_dataset *data, const double *point)
{
    double least = INFINITY;
    for (size_t r = 0; r < data->row_count; r++)
        least = fmin(least, kg_unit_distance2(data->space, point, data->rows[r].point));
    return sqrt(least);
}

/* Where the violations alone already explain a point, any depth would only distort them. */
static double depth_of(kg_surrogate *surrogate, const double *point, double lower, double upper)
{
    kg_moments belief;
    kg_surrogate_batch(surrogate, 1, point, &belief);
    const double surprise = -expm1(kg_log_probability(belief, lower, upper).value);
    return surprise * LEAST_SLOPE * distance_to_rows(surrogate->mixture.data, point);
}

void kg_learn_clipped(kg_surrogate *surrogate, const kg_dataset *clipped)
{
    if (!clipped->row_count)
        return;
    const double lower = kg_surrogate_from_user(surrogate, clipped->members->output->lower);
    const double upper = kg_surrogate_from_user(surrogate, clipped->members->output->upper);
    double depths[MOST_LEARNED];
    for (size_t r = 0; r < clipped->row_count; r++)
        depths[r] = depth_of(surrogate, clipped->rows[r].point, lower, upper);
    for (size_t r = 0; r < clipped->row_count; r++) {
        const double *point = clipped->rows[r].point;
        kg_moments belief;
        kg_surrogate_batch(surrogate, 1, point, &belief);
        if (kg_log_probability(belief, lower + depths[r], upper - depths[r]).value > FOREGONE)
            continue;
        const kg_moments news = kg_equivalent_result(belief, lower + depths[r], upper - depths[r]);
        (void)kg_gp_observe(surrogate->mixture.experts[0], surrogate->posteriors[0], 0, point,
                            news.mean, kg_square(news.sd));
    }
}
