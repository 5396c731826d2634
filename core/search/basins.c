#include "core/search/basins.h"

#include "core/math/vector.h"

enum { MOST_BASINS = 4, RIDGE_PROBES = 4 };
/* In unit form. */
static const double LEAST_APART = 0.1, BASIN_REACH = 0.2;
/* In the surrogate's units. */
static const double LEAST_RIDGE = 1e-3;
/* The share of its lag behind the best that a step in another basin must promise to make up. */
static const double LEAST_HOPE = 0.02;

typedef struct {
    const kg_plan *plan;
    size_t count;
    const double *heads[MOST_BASINS]; /* the best point of each basin so far */
    double *probe;
} survey;

/* Whether the way from a point to a better one leads uphill first. */
static bool ridge_between(const survey *self, const double *from, double value, const double *to)
{
    const kg_space *space = self->plan->ground.space;
    for (size_t step = 1; step <= RIDGE_PROBES; step++) {
        for (size_t v = 0; v < space->count; v++) {
            if (space->variables[v].type == KG_CATEGORICAL && from[v] != to[v])
                return true;
            self->probe[v] = from[v] + (to[v] - from[v]) * (double)step / (RIDGE_PROBES + 1);
        }
        if (kg_target_mean(self->plan->merit.goals, self->probe) > value + LEAST_RIDGE)
            return true;
    }
    return false;
}

static bool in_another_basin(const survey *self, const double *point)
{
    const double value = kg_target_mean(self->plan->merit.goals, point);
    for (size_t h = 0; h < self->count; h++) {
        const double apart2 = kg_unit_distance2(self->plan->ground.space, point, self->heads[h]);
        if (apart2 < kg_square(LEAST_APART) || !ridge_between(self, point, value, self->heads[h]))
            return false;
    }
    return true;
}

bool kg_descend_elsewhere(const kg_plan *plan, double *point)
{
    const kg_outlook *outlook = plan->outlook;
    survey self = {plan, 1, {outlook->leaders[0]}, kg_doubles(plan->arena, plan->merit.dimension)};
    for (size_t i = 1; i < outlook->feasible_count && self.count < MOST_BASINS; i++) {
        if (!in_another_basin(&self, outlook->leaders[i]))
            continue;
        kg_plan descent = *plan;
        descent.ground.anchors = &outlook->leaders[i];
        descent.ground.anchor_count = 1;
        descent.ground.reach = BASIN_REACH;
        descent.merit.aim.best = outlook->results[i];
        const double lag = outlook->results[i] - plan->merit.aim.best;
        if (exp(kg_plan_maximize(&descent, point)) > LEAST_HOPE * lag &&
            in_another_basin(&self, point))
            return true;
        self.heads[self.count++] = outlook->leaders[i];
    }
    return false;
}
