/* Points for a batch that no model guides. */
#include "core/search/batch.h"

#include "core/math/vector.h"

/* A candidate's distance is taken from this many of the latest points. */
enum { MOST_COMPARED = 256 };
/* Past the automatic design, one point in this many is at the target fidelity. */
enum { TARGET_EVERY = 8 };
/* The first point is drawn from this share of each range, so that seeds differ from the start. */
static const double CENTRE_WIDTH = 0.2;

static void fill_from_candidates(kg_batch *batch, size_t count, kg_origin origin)
{
    const kg_ground *ground = &batch->ground;
    const size_t dimension = ground->space->count;
    double *nearest = kg_doubles(batch->arena, ground->candidate_count);
    kg_fill(ground->candidate_count, INFINITY, nearest);
    size_t compared = batch->taken_count - kg_fewer(batch->taken_count, MOST_COMPARED);
    for (; count; count--) {
        const double *farthest = NULL;
        double distance = -1;
        for (size_t c = 0; c < ground->candidate_count; c++) {
            const double *candidate = ground->candidates + c * dimension;
            for (size_t t = compared; t < batch->taken_count; t++)
                nearest[c] = fmin(nearest[c], kg_unit_distance2(ground->space, candidate,
                                                                batch->taken + t * dimension));
            if (nearest[c] > distance && !kg_point_set_has(batch->used, candidate)) {
                distance = nearest[c];
                farthest = candidate;
            }
        }
        if (!farthest)
            return;
        compared = batch->taken_count;
        (void)kg_batch_add(batch, farthest, origin);
    }
}

/* The automatic design is run at the cheapest level, so that the first dear trial can go where it
 * may pay. A larger one may be all there is, and has to relate the levels itself. */
static void add_design_point(kg_batch *batch, size_t design_size, double *unit, kg_origin origin)
{
    const kg_space *space = batch->ground.space;
    const bool automatic =
        !batch->evidence->problem->search.initial_size && batch->taken_count < design_size;
    if (batch->fidelity < space->count && (automatic || batch->taken_count % TARGET_EVERY)) {
        const kg_variable *variable = &space->variables[batch->fidelity];
        size_t cheapest = 0;
        for (size_t level = 0; level < variable->level_count; level++)
            cheapest = variable->costs[level] < variable->costs[cheapest] ? level : cheapest;
        (void)kg_batch_move_to_level(batch, cheapest, unit);
    }
    (void)kg_batch_add(batch, unit, origin);
}

/* Whoever drew the bounds usually put them around their best guess. A design that the user
 * has asked for by kind or size stays pure. */
static size_t start_at_centre(kg_batch *batch, size_t design_size, kg_origin origin)
{
    const kg_problem *problem = batch->evidence->problem;
    if (batch->taken_count || problem->search.initial_design || problem->search.initial_size)
        return 0;
    kg_random random = kg_random_stream(problem->seed, "centre", 0);
    double *unit = kg_doubles(batch->arena, problem->space.count);
    kg_region_sample(batch->ground.region, &random, unit);
    for (size_t v = 0; v < problem->space.count; v++)
        if (problem->space.variables[v].type != KG_CATEGORICAL)
            unit[v] = 0.5 + CENTRE_WIDTH * (unit[v] - 0.5);
    if (!kg_region_repair(batch->ground.region, &random, unit))
        return 0;
    add_design_point(batch, design_size, unit, origin);
    return 1;
}

static void fill_ground(kg_batch *batch, size_t design_size, size_t count, kg_origin origin)
{
    if (batch->ground.candidates) {
        fill_from_candidates(batch, count, origin);
        return;
    }
    if (count <= design_size)
        count -= start_at_centre(batch, design_size, origin);
    if (!count)
        return;
    const kg_problem *problem = batch->evidence->problem;
    const kg_design design = {problem->search.initial_design, problem->seed,
                              kg_more(design_size, batch->taken_count ? 0 : count),
                              batch->taken_count, batch->taken};
    double *units = kg_doubles(batch->arena, count * problem->space.count);
    count = kg_design_next(batch->arena, batch->ground.region, &design, batch->used, count, units);
    for (size_t i = 0; i < count; i++)
        add_design_point(batch, design_size, units + i * problem->space.count, origin);
}

void kg_batch_fill(kg_batch *batch, size_t design_size, size_t count, kg_origin origin)
{
    /* The first point settles the shared values, and so the ground of the rest. */
    if (count && !batch->count && batch->request->shared) {
        fill_ground(batch, design_size, 1, origin);
        count = batch->count ? count - 1 : 0;
    }
    if (count)
        fill_ground(batch, design_size, count, origin);
}
