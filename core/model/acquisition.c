/* The search's view of the models, and its criterion in terms that users can read. */
#include "core/model/fitted.h"

#include "core/math/vector.h"
#include "core/search/plan.h"

kg_outlook *kg_model_outlook(kg_arena *arena, const kg_model *model)
{
    const size_t count = model->evidence.problem->output_count + 1;
    kg_surrogate **views = KG_NEW(arena, kg_surrogate *, count);
    for (size_t o = 0; o < count; o++)
        if (model->outputs[o].surrogate)
            views[o] = kg_surrogate_view(arena, model->outputs[o].surrogate);
    return kg_outlook_create(arena, &model->evidence, &model->standing, views, 0);
}

/* With several goals an amount has no one unit, and stays a share of their ranges. */
static double in_user_units(const kg_merit *merit, kg_acquisition_kind criterion, double amount)
{
    if (merit->goal_count != 1 || criterion == KG_PI)
        return amount;
    const kg_target *goal = &merit->goals[0];
    const double from = criterion == KG_HIGHEST_VARIANCE ? 0 : goal->sign * merit->aim.best;
    return amount * kg_surrogate_stretch(goal->surrogate, from);
}

void kg_model_acquisition(kg_arena *arena, const kg_model *model, kg_acquisition_kind criterion,
                          size_t count, const double *units, double *worths)
{
    const kg_mark mark = kg_arena_mark(arena);
    const kg_problem *problem = model->evidence.problem;
    const kg_outlook *outlook = kg_model_outlook(arena, model);
    kg_region *region = outlook ? kg_region_create(arena, &problem->space, NULL) : NULL;
    kg_fill(count, NAN, worths);
    if (!criterion)
        criterion = kg_acquisition_of(problem);
    if (region) {
        const kg_ground ground = {&problem->space, region,
                                  .used = kg_point_set_create(arena, problem->space.count, 0)};
        const kg_merit merit = kg_plan_create(arena, outlook, ground, criterion, 0).merit;
        kg_merit_batch(arena, &merit, count, units, worths);
        /* Without a goal, the score is the log probability of feasibility. */
        const kg_acquisition_kind kind = merit.goal_count ? criterion : KG_PI;
        for (size_t i = 0; i < count; i++)
            worths[i] = in_user_units(&merit, kind, kg_criterion_amount(kind, worths[i]));
    }
    kg_arena_release(arena, mark);
}
