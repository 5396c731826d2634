/* With noise the best measurement is mostly the luckiest, so this goes by the posterior. */
#include "core/model/best.h"

#include "core/math/vector.h"
#include "core/model/fitted.h"
#include "core/search/maximize.h"

enum { MOST_ANCHORS = 5 };
/* In deviations: what a point's doubt counts against it, so that a guess far from all results
 * does not win, and how far inside each limit it must be expected. */
static const double CAUTION = 0.5;
static const double MARGIN = 1.645;
/* Starting points are this far apart in unit form, if there is room. */
static const double SPACING = 0.2;
/* Below the score of any point that keeps to the limits. */
static const double BREACHED = -1e6;

typedef struct {
    kg_arena *arena;
    const kg_model *model;
    size_t wanted;
    kg_recommendation *recommendation;
    kg_error *error;
} call;

typedef struct {
    kg_arena *arena;
    const kg_outlook *outlook;
    kg_merit merit;
    kg_ground ground;
    kg_point_set *found;
    kg_ball *balls;
} seeking;

static kg_region *target_region(kg_arena *arena, const kg_space *space)
{
    double *fixed = kg_doubles(arena, space->count);
    kg_fill(space->count, NAN, fixed);
    const size_t fidelity = kg_space_fidelity(space);
    if (fidelity < space->count)
        fixed[fidelity] = (double)space->variables[fidelity].target;
    return kg_region_create(arena, space, fixed);
}

static bool is_apart(const seeking *self, const double *point)
{
    for (const kg_ball *ball = self->balls; ball < self->balls + self->ground.ball_count; ball++)
        if (kg_unit_distance2(self->ground.space, ball->centre, point) < kg_square(ball->radius))
            return false;
    return true;
}

/* A trial that was measured feasible stands in if the search finds nothing better. */
static bool find_next(seeking *self, double *point)
{
    const kg_outlook *outlook = self->outlook;
    const double *anchors[MOST_ANCHORS], *proven = NULL;
    kg_ground ground = self->ground;
    ground.anchors = anchors;
    for (size_t i = 0; i < outlook->leader_count && ground.anchor_count < MOST_ANCHORS; i++) {
        if (!is_apart(self, outlook->leaders[i]))
            continue;
        proven = !proven && i < outlook->feasible_count ? outlook->leaders[i] : proven;
        anchors[ground.anchor_count++] = outlook->leaders[i];
    }
    kg_random random =
        kg_random_stream(outlook->evidence->problem->seed, "recommend", ground.ball_count);
    const double score = kg_maximize(self->arena, &self->merit, &ground, &random, point);
    if (!proven)
        return !isnan(score);
    double proven_score;
    kg_merit_batch(self->arena, &self->merit, 1, proven, &proven_score);
    if (!(score > fmax(proven_score, BREACHED)))
        kg_copy(ground.space->count, proven, point);
    return true;
}

/* A trial's own point is given as it was told, not as rounding would give it back. */
static void to_natural(const seeking *self, const kg_standing *standing, const double *unit,
                       double *natural)
{
    const kg_evidence *evidence = self->outlook->evidence;
    const kg_space *space = self->ground.space;
    kg_region_to_natural(self->ground.region, unit, natural);
    for (size_t i = 0; i < standing->feasible_count; i++)
        if (kg_unit_distance2(space, unit, kg_unit_of(evidence, standing->trials[i])) == 0)
            kg_copy(space->count, evidence->trials[standing->trials[i]].point, natural);
}

static size_t seek(const call *request, const kg_outlook *outlook, kg_region *region,
                   double *naturals)
{
    kg_arena *arena = request->arena;
    const kg_space *space = &outlook->evidence->problem->space;
    seeking self = {arena, outlook, outlook->merit,
                    .found = kg_point_set_create(arena, space->count, request->wanted),
                    .balls = KG_NEW(arena, kg_ball, request->wanted)};
    self.ground = (kg_ground){space, region, self.found, .balls = self.balls, .reach = 1};
    self.merit.criterion = kg_criterion_of(KG_LCB);
    /* The criterion is steepest near the value to beat, so that is set well above any result. */
    self.merit.aim = (kg_aim){.best = outlook->worst[0] + 1, .alpha = -CAUTION};
    self.merit.doubt = 1;
    self.merit.hard_limits = true;
    self.merit.leeway = -MARGIN;
    const double radius =
        fmin(SPACING, 0.5 * pow((double)request->wanted, -1 / (double)space->count));

    size_t count = 0;
    for (; count < request->wanted; count++) {
        double *point = kg_doubles(arena, space->count);
        if (!find_next(&self, point))
            break;
        kg_point_set_add(self.found, point);
        self.balls[self.ground.ball_count++] = (kg_ball){point, radius};
        to_natural(&self, &request->model->standing, point, naturals + count * space->count);
    }
    return count;
}

static kg_status recommend(void *context)
{
    const call *self = context;
    const kg_problem *problem = self->model->evidence.problem;
    double *points = kg_doubles(self->arena, self->wanted * problem->space.count);
    const kg_mark mark = kg_arena_mark(self->arena);
    const kg_outlook *outlook =
        kg_objective_count(problem) == 1 ? kg_model_outlook(self->arena, self->model) : NULL;
    kg_region *region =
        outlook && outlook->merit.goal_count ? target_region(self->arena, &problem->space) : NULL;
    const kg_question question = {region ? seek(self, outlook, region, points) : 0, points,
                                  .seed = 0};
    kg_arena_release(self->arena, mark);
    self->recommendation->count = question.count;
    self->recommendation->points = points;
    return kg_model_predict(self->arena, self->model, &question, &self->recommendation->predictions,
                            self->error);
}

kg_status kg_model_recommend(kg_arena *arena, const kg_model *model, size_t count,
                             kg_recommendation *recommendation, kg_error *error)
{
    call self = {arena, model, count, recommendation, error};
    return kg_arena_try(arena, recommend, &self, error);
}
