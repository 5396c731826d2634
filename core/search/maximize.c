#include "core/search/maximize.h"

#include "core/math/vector.h"
#include "core/search/polish.h"
#include "core/surrogate/evidence.h"

/* More samples or more starts find a higher score now and then, but save no evaluations. */
enum { FAR_SAMPLES = 96, NEAR_SAMPLES = 64, MOST_STARTS = 3 };

enum { MOST_PERTURBED = 12, MOST_BRANCHES = 4, MOST_NEIGHBOURS = 64, MOST_HOPS = 4 };
/* In deviations: how far inside its limits the constrained solve stays. */
static const double CAUTION = 1.2;
/* In unit form. */
static const double LONGEST_FIRST_STEP = 0.05, SHORTEST_FIRST_STEP = 1e-4, CAREFUL_STEP = 1e-3;
static const double SOLVING_STEP = 0.1, HOPPING_STEP = 0.01;
static const double WIDEST_SCATTER = 0.3, NARROWEST_SCATTER = 1e-3;
/* As a share of the way to a random value. */
static const double SHORTEST_SIDESTEP = 0.1;
/* Below the score of any point outside the balls that is worth having. */
static const double INTRUSION = -1e100;

typedef struct {
    kg_arena *arena;
    const kg_merit *merit;
    const kg_ground *ground;
    kg_random *random;
    size_t dimension;
    double *lower, *upper;
    double *best, best_score; /* NaN until there is one */
} hunt;

/* One climb, from a valid point to a relaxed one. */
typedef struct {
    const hunt *hunt;
    kg_climb climb;
    bool *moving, solves_first;
    double *point, score;
} ascent;

static const kg_ball *ball_around(const hunt *self, const double *point)
{
    const kg_ground *ground = self->ground;
    for (const kg_ball *ball = ground->balls; ball < ground->balls + ground->ball_count; ball++)
        if (kg_unit_distance2(ground->space, ball->centre, point) < kg_square(ball->radius))
            return ball;
    return NULL;
}

/* Scores valid points, and keeps the best that may be returned. */
static void consider(hunt *self, size_t count, const double *points, double *scores)
{
    kg_merit_batch(self->arena, self->merit, count, points, scores);
    for (size_t i = 0; i < count; i++) {
        const double *point = points + i * self->dimension;
        if (scores[i] <= self->best_score)
            continue;
        if (ball_around(self, point))
            scores[i] = INTRUSION * (1 - fmin(scores[i], 0));
        if (scores[i] <= self->best_score || kg_point_set_has(self->ground->used, point))
            continue;
        self->best_score = scores[i];
        kg_copy(self->dimension, point, self->best);
    }
}

static bool is_discrete(const hunt *self, size_t variable)
{
    return isfinite(kg_variable_size(&self->ground->space->variables[variable]));
}

static bool is_categorical(const hunt *self, size_t variable)
{
    return self->ground->space->variables[variable].type == KG_CATEGORICAL;
}

static bool repair(const hunt *self, double *point)
{
    for (size_t v = 0; v < self->dimension; v++)
        if (!is_categorical(self, v))
            point[v] = kg_clamp(point[v], self->lower[v], self->upper[v]);
    return kg_region_repair(self->ground->region, self->random, point);
}

/* In many dimensions, moving every variable at once nearly always makes a good point worse. */
static void scatter(const hunt *self, const double *anchor, double *point)
{
    const double widest = fmin(WIDEST_SCATTER, self->ground->reach);
    const double spread =
        widest * pow(NARROWEST_SCATTER / WIDEST_SCATTER, kg_random_uniform(self->random));
    for (size_t v = 0; v < self->dimension; v++) {
        const double draw = kg_random_uniform(self->random);
        point[v] = anchor[v];
        if (is_categorical(self, v)) {
            const size_t levels = self->ground->space->variables[v].level_count;
            if (draw * (double)self->dimension < 1 && self->ground->reach >= 1)
                point[v] = (double)kg_random_below(self->random, levels);
        } else if (draw * (double)self->dimension < MOST_PERTURBED) {
            point[v] += spread * (4 * kg_random_uniform(self->random) - 2);
        }
    }
}

/* Turns a point from across the space into one that differs from the anchor in one variable. Among
 * many variables, that is the only way into a neighbouring valley that sampling will find. */
static void align(const hunt *self, const double *anchor, double *point)
{
    const size_t own = kg_random_below(self->random, self->dimension);
    const double share = pow(SHORTEST_SIDESTEP, kg_random_uniform(self->random));
    const double value =
        is_categorical(self, own) ? point[own] : anchor[own] + share * (point[own] - anchor[own]);
    kg_copy(self->dimension, anchor, point);
    point[own] = value;
}

static size_t draw(const hunt *self, bool near, size_t count, double *points)
{
    const kg_ground *ground = self->ground;
    size_t drawn = 0;
    for (size_t i = 0; i < count; i++) {
        double *point = points + drawn * self->dimension;
        if (near) {
            const bool any = i % 2 || self->merit->front; /* no point of a front is the best */
            const size_t anchor = any ? kg_random_below(self->random, ground->anchor_count) : 0;
            scatter(self, ground->anchors[anchor], point);
        } else {
            kg_region_sample(ground->region, self->random, point);
            if (!ground->anchor_count || self->dimension <= MOST_PERTURBED || i % 3 == 0) {
                drawn++;
                continue;
            }
            align(self, ground->anchors[0], point);
        }
        drawn += repair(self, point);
    }
    return drawn;
}

/* Considers the valid point nearest to a relaxed one and, if that is in a ball, its surface. */
static void settle(hunt *self, double *point)
{
    double score;
    if (!repair(self, point))
        return;
    consider(self, 1, point, &score);
    const kg_ball *ball = ball_around(self, point);
    if (!ball)
        return;
    const double distance = sqrt(kg_unit_distance2(self->ground->space, ball->centre, point));
    if (distance == 0)
        return;
    for (size_t v = 0; v < self->dimension; v++)
        point[v] = ball->centre[v] + (point[v] - ball->centre[v]) * 1.01 * ball->radius / distance;
    if (repair(self, point))
        consider(self, 1, point, &score);
}

/* Under the probability rule, optima sit in corners of the feasible set too narrow for sampling
 * to find. Minimizing the mean, or climbing a front's gain, under cautious limits leads into them.
 */
static double ascend(kg_arena *arena, const kg_merit *merit, const ascent *way, double *point)
{
    const kg_climb *climb = &way->climb;
    if (way->solves_first) {
        kg_merit cautious = *merit;
        cautious.criterion = NULL;
        cautious.hard_limits = true;
        cautious.leeway = -CAUTION;
        (void)kg_polish(arena, &cautious, climb, point);
        kg_climb careful = *climb;
        careful.first_step = CAREFUL_STEP;
        return kg_polish(arena, merit, &careful, point);
    }
    return kg_polish(arena, merit, climb, point);
}

/* The values of a discrete variable on either side of a relaxed one. */
static void bracket(const kg_variable *variable, double unit, double ends[2])
{
    ends[0] = ends[1] = kg_variable_to_unit(variable, kg_variable_from_unit(variable, unit));
    const double way = unit > ends[0] ? 1 : -1;
    for (double step = fabs(unit - ends[0]); step > 1e-9 && step < 2 && ends[1] == ends[0];) {
        ends[1] = kg_variable_to_unit(variable, kg_variable_from_unit(variable, unit + way * step));
        step *= 1.5;
    }
}

/* Fixes each discrete variable in turn at the better of its neighbouring values. */
static void round_well(const hunt *self, const ascent *way)
{
    double *point = way->point;
    bool *moving = way->moving;
    const size_t dimension = self->dimension;
    double *branches = kg_doubles(self->arena, 2 * dimension);
    for (size_t v = 0, made = 0; v < dimension; v++) {
        if (!moving[v] || !is_discrete(self, v))
            continue;
        double ends[2], scores[2];
        bracket(&self->ground->space->variables[v], point[v], ends);
        moving[v] = false;
        point[v] = ends[0];
        if (ends[0] == ends[1] || made++ >= MOST_BRANCHES)
            continue;
        for (size_t end = 0; end < 2; end++) {
            double *branch = branches + end * dimension;
            kg_copy(dimension, point, branch);
            branch[v] = ends[end];
            (void)ascend(self->arena, self->merit, way, branch);
        }
        kg_merit_batch(self->arena, self->merit, 2, branches, scores);
        kg_copy(dimension, branches + (scores[1] > scores[0]) * dimension, point);
    }
}

static ascent ascent_from(const hunt *self, const double *start, double first_step)
{
    const kg_ground *ground = self->ground;
    bool *moving = KG_NEW(self->arena, bool, self->dimension);
    for (size_t v = 0; v < self->dimension; v++)
        moving[v] = kg_region_can_slide(ground->region, start, v);
    return (ascent){
        .hunt = self,
        .climb = {ground->space, ground->region, self->lower, self->upper, moving, first_step,
                  self->best_score},
        .moving = moving,
        .point = kg_clone(self->arena, start, self->dimension),
    };
}

static void run_ascent(kg_arena *arena, void *ascents, size_t index)
{
    ascent *way = (ascent *)ascents + index;
    const kg_merit *merit = way->hunt->merit;
    const bool alone = arena == way->hunt->arena;
    const kg_merit own = alone ? *merit : kg_merit_view(arena, merit);
    way->score = ascend(arena, &own, way, way->point);
}

static void climb(hunt *self, size_t count, ascent *ascents)
{
    const kg_merit *merit = self->merit;
    const kg_resources resources = {self->arena, merit->front ? (kg_executor){0} : merit->executor};
    kg_parallel(&resources, count, run_ascent, ascents);
    for (const ascent *way = ascents; way < ascents + count; way++) {
        /* Rounding only loses, so a relaxed point that is no better needs none. */
        if (way->score <= self->best_score)
            continue;
        round_well(self, way);
        settle(self, way->point);
    }
}

static bool weighs_limits(const kg_merit *merit)
{
    return merit->limit_count && !merit->hard_limits;
}

static void solve_first(ascent *way)
{
    way->solves_first = true;
    way->climb.to_beat = NAN; /* its first leg climbs a different score */
}

/* These two add an ascent, if they find a start, and return how many they added. */

static size_t start_from_samples(hunt *self, bool near, size_t count, ascent *way)
{
    double *points = kg_doubles(self->arena, count * self->dimension);
    double *scores = kg_doubles(self->arena, count);
    count = draw(self, near, count, points);
    if (!count)
        return 0;
    consider(self, count, points, scores);
    size_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = scores[i] > scores[highest] ? i : highest;
    const double *start = points + highest * self->dimension;
    const double distance =
        near ? sqrt(kg_unit_distance2(self->ground->space, start, self->ground->anchors[0])) : 1;
    *way =
        ascent_from(self, start, kg_clamp(distance / 2, SHORTEST_FIRST_STEP, LONGEST_FIRST_STEP));
    if (self->merit->front && weighs_limits(self->merit))
        solve_first(way);
    return 1;
}

static size_t start_constrained_solve(const hunt *self, ascent *way)
{
    const kg_merit *merit = self->merit;
    double *start = kg_clone(self->arena, self->ground->anchors[0], self->dimension);
    if (!weighs_limits(merit) || merit->goal_count != 1 || !repair(self, start))
        return 0;
    *way = ascent_from(self, start, SOLVING_STEP);
    solve_first(way);
    return 1;
}

/* Changes one discrete variable of the best point. */
static bool hop(const hunt *self, size_t variable, double *point)
{
    const kg_variable *described = &self->ground->space->variables[variable];
    kg_copy(self->dimension, self->best, point);
    if (is_categorical(self, variable))
        point[variable] = (double)kg_random_below(self->random, described->level_count);
    else
        point[variable] +=
            (kg_random_bits(self->random) & 1 ? 1 : -1) / fmax(kg_variable_size(described) - 1, 1);
    return point[variable] != self->best[variable] && repair(self, point);
}

static void hop_while_better(hunt *self)
{
    size_t *discrete = KG_NEW(self->arena, size_t, self->dimension), count = 0;
    for (size_t v = 0; v < self->dimension; v++)
        if (is_categorical(self, v) ? self->ground->reach >= 1 : is_discrete(self, v))
            discrete[count++] = v;
    const size_t tries = kg_fewer(8 * count, MOST_NEIGHBOURS);
    double *points = kg_doubles(self->arena, tries * self->dimension);
    double *scores = kg_doubles(self->arena, tries);
    for (size_t hops = 0; count && hops < MOST_HOPS && !isnan(self->best_score); hops++) {
        const double before = self->best_score;
        size_t made = 0;
        for (size_t i = 0; i < tries; i++)
            made += hop(self, discrete[kg_random_below(self->random, count)],
                        points + made * self->dimension);
        consider(self, made, points, scores);
        if (self->best_score == before)
            break;
        ascent way = ascent_from(self, self->best, HOPPING_STEP);
        climb(self, 1, &way);
    }
}

static void search_ground(hunt *self)
{
    const kg_ground *ground = self->ground;
    const bool boxed = ground->anchor_count && ground->reach < 1;
    self->lower = kg_doubles(self->arena, self->dimension);
    self->upper = kg_doubles(self->arena, self->dimension);
    for (size_t v = 0; v < self->dimension; v++) {
        const double centre = boxed ? kg_clamp(ground->anchors[0][v], 0, 1) : 0;
        self->lower[v] = boxed ? fmax(centre - ground->reach, 0) : 0;
        self->upper[v] = boxed ? fmin(centre + ground->reach, 1) : 1;
    }
    ascent ascents[MOST_STARTS];
    size_t count = 0;
    if (ground->anchor_count) {
        /* A front has no one best point to solve from, and many gaps to try. */
        count += self->merit->front ? start_from_samples(self, true, NEAR_SAMPLES, &ascents[count])
                                    : start_constrained_solve(self, &ascents[count]);
        count += start_from_samples(self, true, NEAR_SAMPLES, &ascents[count]);
    }
    if (!boxed)
        count += start_from_samples(self, false, FAR_SAMPLES, &ascents[count]);
    climb(self, count, ascents);
    hop_while_better(self);
}

double kg_maximize(kg_arena *arena, const kg_merit *merit, const kg_ground *ground,
                   kg_random *random, double *point)
{
    const kg_mark mark = kg_arena_mark(arena);
    hunt self = {arena, merit, ground, random, ground->space->count, .best_score = NAN};
    self.best = point;
    if (ground->candidates)
        consider(&self, ground->candidate_count, ground->candidates,
                 kg_doubles(arena, ground->candidate_count));
    else
        search_ground(&self);
    kg_arena_release(arena, mark);
    return self.best_score;
}
