#include "core/search/propose.h"

#include <math.h>

static bool has_fixed_values(size_t dimension, const double *fixed, const double *point)
{
    for (size_t v = 0; fixed && v < dimension; v++)
        if (!isnan(fixed[v]) && fixed[v] != point[v])
            return false;
    return true;
}

/* Takes the first candidates that are free. *admitted counts those that were looked at. */
static size_t choose_candidates(kg_arena *arena, const kg_space *space, const kg_request *request,
                                kg_point_set *used, kg_suggestion *suggestions, size_t *admitted)
{
    double *units = kg_doubles(arena, (request->count + 1) * space->count);
    size_t count = 0;
    for (size_t c = 0; c < request->candidate_count && count < request->count; c++) {
        const double *point = &request->candidates[c * space->count];
        double *unit = &units[count * space->count];
        if (!kg_space_admits(space, point) ||
            !has_fixed_values(space->count, request->fixed, point))
            continue;
        ++*admitted;
        kg_space_to_unit(space, point, unit);
        if (kg_point_set_has(used, unit))
            continue;
        kg_point_set_add(used, unit);
        suggestions[count++].point = kg_clone(arena, point, space->count);
    }
    return count;
}

kg_status kg_propose(const kg_resources *resources, const kg_problem *problem,
                     const kg_history *history, const kg_request *request, kg_proposal *proposal,
                     kg_error *error)
{
    kg_arena *arena = resources->arena;
    const kg_space *space = &problem->space;
    const size_t dimension = space->count;
    kg_point_set *used = kg_point_set_create(arena, dimension, history->count + request->count);
    double *taken = kg_doubles(arena, history->count * dimension);
    kg_design design = {.kind = problem->search.initial_design,
                        .seed = problem->seed,
                        .size = problem->search.initial_size ? problem->search.initial_size
                                                             : dimension + 3,
                        .taken = taken};
    for (size_t t = 0; t < history->count; t++) {
        if (history->trials[t].outcome == KG_ABANDONED)
            continue;
        double *unit = &taken[design.taken_count++ * dimension];
        kg_space_to_unit(space, history->trials[t].point, unit);
        kg_point_set_add(used, unit);
    }

    kg_suggestion *suggestions = KG_NEW(arena, kg_suggestion, request->count);
    size_t count = 0;
    if (request->candidates) {
        size_t admitted = 0;
        count = choose_candidates(arena, space, request, used, suggestions, &admitted);
        if (!admitted)
            return kg_fail(error, KG_INVALID, "the study admits none of the candidates");
    } else {
        kg_region *region = kg_region_create(arena, space, request->fixed);
        if (!region)
            return kg_fail(error, KG_INVALID, "the study admits no point with the fixed values");
        double *units = kg_doubles(arena, request->count * dimension);
        double *points = kg_doubles(arena, request->count * dimension);
        count = kg_design_next(arena, region, &design, used, request->count, units);
        for (size_t i = 0; i < count; i++) {
            kg_region_to_natural(region, &units[i * dimension], &points[i * dimension]);
            suggestions[i].point = &points[i * dimension];
        }
    }
    if (!count)
        return kg_fail(error, KG_EXHAUSTED, "every point that could be asked has been");
    *proposal = (kg_proposal){.count = count, .suggestions = suggestions};
    return KG_OK;
}

size_t kg_propose_bytes(const kg_problem *problem, const kg_history *history,
                        const kg_request *request)
{
    const size_t points = history->count + 4 * request->count + 4096;
    return points * (problem->space.count + 8) * sizeof(double);
}
