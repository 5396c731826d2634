#include "core/surrogate/outliers.h"

#include "core/gp/holdout.h"
#include "core/gp/posterior.h"
#include "core/math/rank.h"
#include "core/math/vector.h"
#include "core/surrogate/standing.h"
#include "core/surrogate/suspects.h"

enum { MOST_ROUNDS = 3, MOST_NEIGHBOURS = 8 };
static const kg_effort REFIT = {20, 8};
/* In deviations: how far from the refitted model an outlier lies, at the least. */
static const double TOLERANCE = 4.5;
/* A neighbour whose result goes this share of the way to a suspect's bears it out. */
static const double CORROBORATION = 0.7;
/* As a share of the results' range, a noise that is real. */
static const double LEAST_NOISE = 0.005;
/* In unit form. No well is taken to be narrower than this. */
static const double SAME_PLACE = 1e-3;

/* A row is genuine if it stands out, and yet is believed. */
typedef enum { ORDINARY, SUSPECT, GENUINE } standing;

typedef struct {
    kg_arena *arena;
    const kg_dataset *data;
    size_t spare;
    kg_values values;
    size_t *standings;     /* by row */
    kg_suspect *suspicion; /* by row, where there was any */
    kg_choice choice;      /* of the latest refit */
} inquiry;

/* The rows of the same member, the nearest first, and then the rest. */
static const size_t *neighbours_of(const inquiry *self, size_t row, size_t wanted, double *distance)
{
    const kg_row *rows = self->data->rows;
    double *keys = kg_doubles(self->arena, self->data->row_count);
    for (size_t r = 0; r < self->data->row_count; r++) {
        const bool comparable =
            r != row && rows[r].direction == KG_VALUE && rows[r].member == rows[row].member;
        keys[r] = comparable ? kg_unit_distance2(self->data->space, rows[row].point, rows[r].point)
                             : INFINITY;
    }
    const size_t *nearest = kg_smallest(self->arena, self->data->row_count, keys, wanted);
    *distance = sqrt(keys[nearest[0]]);
    return nearest;
}

/* Adds the suspects of a process that holds just the ordinary rows. Returns whether it had any. */
static bool add_suspects(const inquiry *self, const kg_gp *gp)
{
    const kg_suspects found = kg_find_suspects(self->arena, gp);
    for (const kg_suspect *suspect = found.all; suspect < found.all + found.count; suspect++) {
        const kg_row *told = &gp->data->rows[suspect->row];
        for (size_t i = 0; i < self->values.count; i++) {
            const size_t r = self->values.rows[i];
            const kg_row *row = &self->data->rows[r];
            if (row->trial == told->trial && row->member == told->member) {
                self->standings[r] = SUSPECT;
                self->suspicion[r] = *suspect;
            }
        }
    }
    return found.count;
}

/* Nearest neighbours that depart from the rest in the same direction have found something real. */
static void pair_suspects(const inquiry *self)
{
    for (size_t r = 0; r < self->data->row_count; r++) {
        if (self->standings[r] == ORDINARY)
            continue;
        double distance;
        const size_t other = *neighbours_of(self, r, 1, &distance);
        if (isfinite(distance) && self->suspicion[other].miss * self->suspicion[r].miss > 0)
            self->standings[r] = self->standings[other] = GENUINE;
    }
}

static size_t count_suspects(const inquiry *self)
{
    size_t count = 0;
    for (size_t r = 0; r < self->data->row_count; r++)
        count += self->standings[r] == SUSPECT;
    return count;
}

static bool ignores_genuine(const inquiry *self)
{
    for (size_t r = 0; r < self->data->row_count; r++)
        if (self->standings[r] == GENUINE && self->suspicion[r].ignored)
            return true;
    return false;
}

/* Fits the ordinary rows from a cold start, as a fit that has bent to a spike does not recover. */
static kg_gp *refit(inquiry *self, const kg_model_settings *settings)
{
    kg_dataset *kept = kg_subset(self->arena, self->data, self->standings, ORDINARY);
    kg_member *members = KG_NEW(self->arena, kg_member, kept->member_count);
    for (size_t m = 0; m < kept->member_count; m++)
        members[m] = kg_member_of(kept->members[m].output, m, kept->row_count, kept->rows);
    kept->members = members;
    kept->settings = settings;
    self->choice = (kg_choice){0};
    return kg_gp_refit(self->arena, kept, REFIT, &self->choice, self->spare);
}

/* In deviations. Where the model misses its own rows widely, a wide miss means little. */
static double tolerance_of(kg_arena *arena, const kg_gp *clean)
{
    kg_moments *held_out = KG_NEW(arena, kg_moments, clean->count);
    kg_leave_one_out(arena, clean, held_out);
    double widest = 0;
    for (size_t r = 0; r < clean->count; r++) {
        const double miss = fabs(kg_gp_target(clean, r) - held_out[r].mean);
        if (clean->data->rows[r].direction == KG_VALUE && miss > KG_LEAST_MISS / 10)
            widest = fmax(widest, miss / held_out[r].sd);
    }
    return fmax(TOLERANCE + 30 / (double)clean->count, 2 * widest);
}

static double noise_of(const kg_gp *gp, size_t task, double value)
{
    return sqrt(gp->signal * kg_gp_task_noise(gp, task, value));
}

/* At the edge of a cliff, some neighbour is on the same side. And the best result of an objective
 * may be a narrow optimum, which one point cannot tell. It stands unless a repeat contradicts it,
 * or the results are noisy and it beats them by their whole range. */
static bool is_genuine(const inquiry *self, const kg_gp *clean, size_t row, double expected)
{
    const kg_row *rows = self->data->rows, *told = &rows[row];
    const size_t count = kg_fewer(2 * self->data->space->count + 2, MOST_NEIGHBOURS);
    double distance;
    const size_t *neighbours = neighbours_of(self, row, count, &distance);
    for (size_t n = 0; distance > SAME_PLACE && n < count; n++) {
        const kg_row *other = &rows[neighbours[n]];
        if (self->standings[neighbours[n]] != SUSPECT && other->member == told->member &&
            (other->result - expected) / (told->result - expected) > CORROBORATION)
            return true;
    }
    const kg_member *range = &clean->data->members[told->member];
    const double lead =
        kg_sign_of(range->output) > 0 ? range->low - told->result : told->result - range->high;
    const bool noisy =
        noise_of(clean, kg_task_of(&clean->features, told->member, told->point), 0) > LEAST_NOISE;
    return kg_is_objective(range->output) && lead > 0 && distance > SAME_PLACE &&
           !(noisy && lead > range->high - range->low);
}

static standing judge(const inquiry *self, kg_posterior *posterior, size_t row, double tolerance)
{
    const kg_gp *clean = posterior->gp;
    const kg_row *told = &self->data->rows[row];
    const kg_warp *warp = &clean->warps[told->member];
    kg_moments at;
    kg_posterior_batch(posterior, told->member, 1, told->point, &at);
    const size_t task = kg_task_of(&clean->features, told->member, told->point);
    const double reach = tolerance * hypot(at.sd, noise_of(clean, task, at.mean));

    /* In the user's units, since the result may lie outside the warp's domain. */
    const double expected = kg_warp_invert(warp, at.mean);
    const double edge = kg_warp_invert(warp, at.mean + copysign(reach, told->result - expected));
    const double own_error = isnan(told->variance) ? 0 : tolerance * sqrt(told->variance);
    const double allowed =
        fmax(fmax(fabs(edge - expected), own_error), KG_LEAST_MISS * (warp->high - warp->low));
    if (!(fabs(told->result - expected) > allowed))
        return ORDINARY;
    return is_genuine(self, clean, row, expected) ? GENUINE : SUSPECT;
}

static void judge_all(const inquiry *self, const kg_gp *clean)
{
    const kg_mark mark = kg_arena_mark(self->arena);
    const double tolerance = tolerance_of(self->arena, clean);
    kg_posterior *posterior = kg_posterior_create(self->arena, clean);
    for (size_t r = 0; r < self->data->row_count; r++)
        if (self->standings[r] == SUSPECT)
            self->standings[r] = judge(self, posterior, r, tolerance);
    kg_arena_release(self->arena, mark);
}

/* A process of the ordinary rows that has no suspects of its own, if a few rounds lead to one. */
static kg_gp *fit_clean(inquiry *self)
{
    for (size_t round = 1;; round++) {
        const kg_mark mark = kg_arena_mark(self->arena);
        kg_gp *clean = refit(self, self->data->settings);
        if (!clean || round == MOST_ROUNDS || !add_suspects(self, clean))
            return clean;
        pair_suspects(self);
        kg_arena_release(self->arena, mark);
    }
}

/* Returns NULL if the first process may stay. */
static kg_gp *investigate(inquiry *self, const kg_gp *gp)
{
    (void)add_suspects(self, gp);
    pair_suspects(self);
    if (!count_suspects(self) && !ignores_genuine(self))
        return NULL;
    const kg_mark mark = kg_arena_mark(self->arena);
    kg_gp *clean = fit_clean(self);
    if (!clean)
        return NULL;
    judge_all(self, clean);

    /* If the other results have no noise, neither has one that is genuine. */
    const bool interpolate = ignores_genuine(self) && noise_of(clean, 0, 0) < LEAST_NOISE &&
                             self->data->settings->transform != KG_TRANSFORM_LOG;
    if (!count_suspects(self) && !interpolate)
        return NULL;
    kg_arena_release(self->arena, mark);
    for (size_t r = 0; r < self->data->row_count; r++)
        self->standings[r] = self->standings[r] == SUSPECT ? SUSPECT : ORDINARY;
    kg_model_settings *settings = KG_NEW(self->arena, kg_model_settings, 1);
    *settings = *self->data->settings;
    settings->noise_variance = (kg_optional){interpolate, 0};
    return refit(self, settings);
}

kg_gp *kg_without_outliers(kg_arena *arena, kg_gp *gp, size_t spare, kg_choice *choice,
                           kg_outliers *outliers)
{
    const kg_dataset *data = gp->data;
    *outliers = (kg_outliers){0};
    /* Whoever fixes a hyperparameter has said what the results are like. */
    if (kg_fixes_hyperparameter(data->settings))
        return gp;
    const kg_mark mark = kg_arena_mark(arena);
    inquiry self = {
        .arena = arena,
        .data = data,
        .spare = spare,
        .values = kg_values_of(arena, data),
        .standings = KG_NEW(arena, size_t, data->row_count),
        .suspicion = KG_NEW(arena, kg_suspect, data->row_count),
    };
    kg_gp *revised = investigate(&self, gp);
    if (!revised) {
        kg_arena_release(arena, mark);
        return gp;
    }
    kg_row *rows = KG_NEW(arena, kg_row, count_suspects(&self));
    for (size_t r = 0; r < data->row_count; r++)
        if (self.standings[r] == SUSPECT)
            rows[outliers->count++] = data->rows[r];
    outliers->rows = rows;
    *choice = self.choice;
    return revised;
}

static bool expects(kg_arena *arena, const kg_gp *expert, const kg_row *row)
{
    const kg_mark mark = kg_arena_mark(arena);
    kg_moments at;
    kg_posterior_batch(kg_posterior_create(arena, expert), row->member, 1, row->point, &at);
    kg_arena_release(arena, mark);
    const double miss = kg_warp_apply(&expert->warps[row->member], row->result).value - at.mean;
    return fabs(miss) + at.sd < KG_LEAST_MISS;
}

bool kg_experts_explain(kg_arena *arena, const kg_mixture *mixture, kg_outliers outliers)
{
    bool explained = mixture->count > 1 && outliers.count;
    for (size_t i = 0; explained && i < outliers.count; i++) {
        explained = false;
        for (size_t k = 0; k < mixture->count; k++)
            explained |= expects(arena, mixture->experts[k], &outliers.rows[i]);
    }
    return explained;
}
