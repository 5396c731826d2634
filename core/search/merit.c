#include "core/search/merit.h"

#include "core/math/vector.h"

enum { FEWEST_SHARED_POINTS = 32 };
/* Breaking a hard limit by more than a solver's tolerance outweighs any criterion. */
static const double BREACH_TOLERANCE = 1e-8, BREACH_PENALTY = 1e30;

double kg_target_mean(const kg_target *target, const double *point)
{
    return target->sign * kg_surrogate_at(target->surrogate, point, NULL, NULL).mean;
}

kg_moments kg_target_belief(const kg_target *target, const double *point)
{
    kg_moments at;
    kg_surrogate_batch(target->surrogate, 1, point, &at);
    return (kg_moments){target->sign * at.mean, at.sd};
}

bool kg_merit_expects_feasible(const kg_merit *merit, const double *point)
{
    for (const kg_target *limit = merit->limits; limit < merit->limits + merit->limit_count;
         limit++) {
        const double mean = kg_target_mean(limit, point);
        if (!(mean >= limit->lower && mean <= limit->upper))
            return false;
    }
    return true;
}

void kg_merit_prepare(kg_arena *arena, kg_merit *merit)
{
    const size_t targets = merit->goal_count + merit->limit_count;
    merit->moments = KG_NEW(arena, kg_moments, targets);
    merit->slopes = KG_NEW(arena, kg_score, targets);
    merit->d_means = kg_doubles(arena, targets * merit->dimension);
    merit->d_sds = kg_zeros(arena, targets * merit->dimension);
}

static const kg_target *views_of(kg_arena *arena, size_t count, const kg_target *targets)
{
    kg_target *views = KG_NEW(arena, kg_target, count);
    for (size_t t = 0; t < count; t++) {
        views[t] = targets[t];
        views[t].surrogate = kg_surrogate_view(arena, targets[t].surrogate);
    }
    return views;
}

kg_merit kg_merit_view(kg_arena *arena, const kg_merit *merit)
{
    kg_merit view = *merit;
    view.goals = views_of(arena, merit->goal_count, merit->goals);
    view.limits = views_of(arena, merit->limit_count, merit->limits);
    kg_merit_prepare(arena, &view);
    return view;
}

static const kg_target *target_of(const kg_merit *merit, size_t index)
{
    return index < merit->goal_count ? &merit->goals[index]
                                     : &merit->limits[index - merit->goal_count];
}

/* From -1 at one bound to 1 at the other. */
static double offset_of(const kg_merit *merit, const double *point, size_t variable)
{
    return merit->space->variables[variable].type == KG_CATEGORICAL ? 0 : 2 * point[variable] - 1;
}

/* The factor on the goals' deviations at a point. */
static double doubt_at(const kg_merit *merit, const double *point)
{
    double edginess = 0;
    for (size_t v = 0; v < merit->dimension; v++)
        edginess += kg_square(kg_square(offset_of(merit, point, v)));
    return merit->doubt * exp(-merit->edge_discount * edginess / (double)merit->dimension);
}

/* Follows score_goals. */
static void add_doubt_gradient(const kg_merit *merit, const double *point, double doubt,
                               double *gradient)
{
    double d_log_doubt = 0;
    for (size_t g = 0; g < merit->goal_count; g++)
        d_log_doubt += merit->slopes[g].d_sd * merit->moments[g].sd / doubt;
    const double d_edginess = -d_log_doubt * merit->edge_discount / (double)merit->dimension;
    for (size_t v = 0; v < merit->dimension; v++) {
        const double offset = offset_of(merit, point, v);
        gradient[v] += d_edginess * 8 * offset * offset * offset;
    }
}

/* A noisy result settles only part of the doubt: the mean would move by sd^2 / hypot(sd, noise). */
static kg_score score_through_noise(const kg_merit *merit, kg_moments at)
{
    const double share = at.sd / sqrt(at.sd * at.sd + merit->noise * merit->noise);
    kg_score score = merit->criterion((kg_moments){at.mean, at.sd * share}, &merit->aim);
    score.d_sd *= share * (2 - share * share);
    return score;
}

/* Scores the goals' moments, and leaves the derivatives in those in slopes. */
static double score_goals(const kg_merit *merit, double doubt)
{
    for (size_t g = 0; g < merit->goal_count; g++) {
        merit->moments[g].mean *= merit->goals[g].sign;
        merit->moments[g].sd *= doubt;
    }
    double score =
        merit->front ? kg_front_log_gain(merit->front, merit->moments, merit->slopes) : 0;
    for (size_t g = 0; g < merit->goal_count; g++) {
        kg_score *slope = &merit->slopes[g];
        if (!merit->front) {
            *slope = merit->criterion ? score_through_noise(merit, merit->moments[g])
                                      : (kg_score){-merit->moments[g].mean, -1, 0};
            score += slope->value;
        }
        slope->d_mean *= merit->goals[g].sign;

        slope->d_sd *= doubt;
    }
    return score;
}

static double score_limits(const kg_merit *merit)
{
    double score = 0;
    for (size_t l = 0, t = merit->goal_count; l < merit->limit_count; l++, t++) {
        const kg_target *limit = &merit->limits[l];
        const kg_score chance = kg_log_probability(merit->moments[t], limit->lower, limit->upper);
        const double power = 1 + limit->strictness;
        merit->slopes[t] =
            (kg_score){power * chance.value, power * chance.d_mean, power * chance.d_sd};
        score += merit->slopes[t].value;
    }
    return score;
}

/* Caution cannot narrow an equality's band, which would soon be empty. */
static double leeway_of(const kg_merit *merit, const kg_target *limit)
{
    return limit->equality ? fmax(merit->leeway, 0) : merit->leeway;
}

static double breach(const kg_merit *merit)
{
    double sum = 0;
    for (size_t l = 0; l < merit->limit_count; l++) {
        const kg_target *limit = &merit->limits[l];
        const kg_moments at = merit->moments[merit->goal_count + l];
        const double outside = fmax(limit->lower - at.mean, at.mean - limit->upper);
        sum += fmax(outside - leeway_of(merit, limit) * at.sd, 0);
    }
    return sum;
}

typedef struct {
    const kg_merit *merit;
    const kg_arena *home;
    size_t count;
    const double *points;
    kg_moments *moments; /* by target, then point */
} survey;

static void survey_target(kg_arena *arena, void *context, size_t index)
{
    const survey *self = context;
    kg_surrogate *surrogate = target_of(self->merit, index)->surrogate;
    /* Coupled outputs share their scratch, which only one thread may use. */
    kg_surrogate_batch(arena == self->home ? surrogate : kg_surrogate_view(arena, surrogate),
                       self->count, self->points, self->moments + index * self->count);
}

void kg_merit_batch(kg_arena *arena, const kg_merit *merit, size_t count, const double *points,
                    double *scores)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t targets = merit->goal_count + merit->limit_count;
    kg_moments *moments = KG_NEW(arena, kg_moments, targets * count);
    const kg_resources resources = {arena, count >= FEWEST_SHARED_POINTS ? merit->executor
                                                                         : (kg_executor){0}};
    kg_parallel(&resources, targets, survey_target,
                &(survey){merit, arena, count, points, moments});
    for (size_t i = 0; i < count; i++) {
        for (size_t t = 0; t < targets; t++)
            merit->moments[t] = moments[t * count + i];
        double score = score_goals(merit, doubt_at(merit, points + i * merit->dimension));
        if (!merit->hard_limits)
            score += score_limits(merit);
        else if (breach(merit) > BREACH_TOLERANCE)
            score = -BREACH_PENALTY * breach(merit) / BREACH_TOLERANCE;
        scores[i] = isnan(score) ? -INFINITY : score;
    }
    kg_arena_release(arena, mark);
}

static void evaluate_target(const kg_merit *merit, size_t index, const double *point, bool with_sd)
{
    const size_t offset = index * merit->dimension;
    merit->moments[index] =
        kg_surrogate_at(target_of(merit, index)->surrogate, point, merit->d_means + offset,
                        with_sd ? merit->d_sds + offset : NULL);
}

static void add_gradient(const kg_merit *merit, size_t index, kg_score slope, double *gradient)
{
    const size_t offset = index * merit->dimension;
    for (size_t v = 0; v < merit->dimension; v++)
        gradient[v] +=
            slope.d_mean * merit->d_means[offset + v] + slope.d_sd * merit->d_sds[offset + v];
}

double kg_merit_at(const kg_merit *merit, const double *point, double *gradient)
{
    const size_t targets = merit->goal_count + (merit->hard_limits ? 0 : merit->limit_count);
    for (size_t t = 0; t < targets; t++)
        evaluate_target(merit, t, point,
                        merit->criterion || merit->front || t >= merit->goal_count);
    const double doubt = doubt_at(merit, point);
    const double score = score_goals(merit, doubt) + (merit->hard_limits ? 0 : score_limits(merit));
    kg_fill(merit->dimension, 0, gradient);
    for (size_t t = 0; t < targets; t++)
        add_gradient(merit, t, merit->slopes[t], gradient);
    add_doubt_gradient(merit, point, doubt, gradient);
    return score;
}

size_t kg_merit_constraints(const kg_merit *merit, bool equalities, const double *point,
                            double *values, double *gradients)
{
    size_t count = 0;
    for (size_t l = 0; merit->hard_limits && l < merit->limit_count; l++) {
        const kg_target *limit = &merit->limits[l];
        const size_t index = merit->goal_count + l;
        const double leeway = leeway_of(merit, limit);
        if (equalities != (limit->equality && leeway == 0))
            continue;
        if (point)
            evaluate_target(merit, index, point, leeway != 0);
        /* An equality aims at the middle of its band. */
        const double bounds[] = {equalities ? (limit->lower + limit->upper) / 2 : limit->upper,
                                 equalities ? -INFINITY : limit->lower};
        for (size_t side = 0; side < 2; side++) {
            if (isinf(bounds[side]))
                continue;
            if (point) {
                const kg_moments at = merit->moments[index];
                const double sign = side ? -1 : 1;
                double *gradient = gradients + count * merit->dimension;
                values[count] = sign * (at.mean - bounds[side]) - leeway * at.sd;
                kg_fill(merit->dimension, 0, gradient);
                add_gradient(merit, index, (kg_score){0, sign, -leeway}, gradient);
            }
            count++;
        }
    }
    return count;
}
