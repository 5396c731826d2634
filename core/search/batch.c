#include "core/search/batch.h"

#include "core/math/vector.h"

static bool has_fixed_values(size_t dimension, const double *fixed, const double *point)
{
    for (size_t v = 0; v < dimension; v++)
        if (!isnan(fixed[v]) && fixed[v] != point[v])
            return false;
    return true;
}

/* Sets the ground to what the fixed values leave. False if that is nothing. */
static bool narrow(kg_batch *batch)
{
    const kg_request *request = batch->request;
    kg_ground *ground = &batch->ground;
    const size_t dimension = ground->space->count;
    if (!request->candidates) {
        ground->region = kg_region_create(batch->arena, ground->space, batch->fixed);
        return ground->region != NULL;
    }
    double *units = kg_doubles(batch->arena, request->candidate_count * dimension);
    batch->offered = KG_NEW(batch->arena, const double *, request->candidate_count);
    ground->candidates = units;
    ground->candidate_count = 0;
    for (size_t c = 0; c < request->candidate_count; c++) {
        const double *point = request->candidates + c * dimension;
        if (!kg_space_admits(ground->space, point) ||
            !has_fixed_values(dimension, batch->fixed, point))
            continue;
        kg_space_to_unit(ground->space, point, units + ground->candidate_count * dimension);
        batch->offered[ground->candidate_count++] = point;
    }
    return ground->candidate_count > 0;
}

static const double *take(kg_batch *batch, const double *unit)
{
    const size_t dimension = batch->ground.space->count;
    double *copy = batch->taken + batch->taken_count++ * dimension;
    kg_copy(dimension, unit, copy);
    kg_point_set_add(batch->used, copy);
    return copy;
}

kg_status kg_batch_start(kg_batch *batch, kg_arena *arena, const kg_evidence *evidence,
                         const kg_request *request, kg_error *error)
{
    const kg_space *space = &evidence->problem->space;
    *batch = (kg_batch){
        .arena = arena,
        .evidence = evidence,
        .request = request,
        /* A design adds its points to the set as well. */
        .used = kg_point_set_create(arena, space->count, evidence->count + 2 * request->count),
        .fixed = kg_doubles(arena, space->count),
        .suggestions = KG_NEW(arena, kg_suggestion, request->count),
        .taken = kg_doubles(arena, (evidence->count + request->count) * space->count),
    };
    batch->ground = (kg_ground){.space = space, .used = batch->used};
    for (size_t v = 0; v < space->count; v++)
        batch->fixed[v] = request->fixed ? request->fixed[v] : NAN;
    batch->fidelity = request->candidates ? space->count : kg_space_fidelity(space);
    if (batch->fidelity < space->count && !isnan(batch->fixed[batch->fidelity]))
        batch->fidelity = space->count;
    if (batch->fidelity < space->count)
        batch->fixed[batch->fidelity] = (double)space->variables[batch->fidelity].target;
    for (size_t t = 0; t < evidence->count; t++)
        if (evidence->outcomes[t] != KG_ABANDONED)
            (void)take(batch, kg_unit_of(evidence, t));
    if (narrow(batch))
        return KG_OK;
    return kg_fail(error, KG_INVALID,
                   request->candidates
                       ? "no candidate is within the bounds and the known constraints, with the "
                         "fixed values"
                       : "no point with the fixed values meets the known constraints");
}

static const double *natural_form(const kg_batch *batch, const double *unit)
{
    const kg_ground *ground = &batch->ground;
    const size_t dimension = ground->space->count;
    for (size_t c = 0; c < ground->candidate_count; c++)
        if (has_fixed_values(dimension, unit, ground->candidates + c * dimension))
            return kg_clone(batch->arena, batch->offered[c], dimension);
    double *natural = kg_doubles(batch->arena, dimension);
    kg_region_to_natural(ground->region, unit, natural);
    if (batch->fidelity < dimension)
        natural[batch->fidelity] = kg_variable_from_unit(&ground->space->variables[batch->fidelity],
                                                         unit[batch->fidelity]);
    return natural;
}

/* Only results at the target count, so a budget must not run out on cheap ones. */
static bool ends_budget(const kg_batch *batch)
{
    const size_t budget = batch->request->budget;
    const size_t reserved = kg_fewer((budget + 3) / 4, batch->ground.space->count);
    return budget && batch->taken_count + reserved >= budget;
}

bool kg_batch_move_to_level(const kg_batch *batch, size_t level, double *unit)
{
    if (ends_budget(batch))
        return false;
    const kg_space *space = batch->ground.space;
    const kg_mark mark = kg_arena_mark(batch->arena);
    const double target = unit[batch->fidelity];
    unit[batch->fidelity] = kg_variable_to_unit(&space->variables[batch->fidelity], (double)level);
    const double *natural = natural_form(batch, unit);
    bool valid = kg_space_admits(space, natural) && !kg_point_set_has(batch->used, unit);
    for (size_t v = 0; v < space->count; v++)
        valid &= kg_space_is_active(space, v, natural) == !isnan(natural[v]);
    if (!valid)
        unit[batch->fidelity] = target;
    kg_arena_release(batch->arena, mark);
    return valid;
}

const double *kg_batch_add(kg_batch *batch, const double *unit, kg_origin origin)
{
    const double *natural = natural_form(batch, unit);
    batch->suggestions[batch->count++] = (kg_suggestion){.point = natural, .origin = origin};
    const double *copy = take(batch, unit);
    if (batch->count > 1 || !batch->request->shared)
        return copy;

    const kg_ground whole = batch->ground;
    for (size_t v = 0; v < whole.space->count; v++)
        if (batch->request->shared[v])
            batch->fixed[v] = natural[v];
    if (batch->fidelity < whole.space->count && batch->request->shared[batch->fidelity])
        batch->fidelity = whole.space->count;
    /* The point itself has those values, even if a search cannot find it again. */
    if (!narrow(batch)) {
        batch->ground = (kg_ground){whole.space, .used = whole.used, .candidates = copy};
        batch->fidelity = whole.space->count;
    }
    return copy;
}
