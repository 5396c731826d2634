#include "core/surrogate/outliers.h"

#include "core/gp/holdout.h"
#include "core/gp/posterior.h"
#include "core/math/vector.h"
#include "core/surrogate/evidence.h"
#include "core/surrogate/standing.h"

enum { FEWEST_RESULTS = 8, RESULTS_PER_OUTLIER = 8, MOST_OUTLIERS = 64 };
enum { KEPT, SUSPECT };
static const kg_effort REFIT = {25, 8};
/* As shares of the results' range: a miss that is too small to matter, and a noise that is real. */
static const double LEAST_MISS = 0.1, LEAST_NOISE = 0.005;
/* In deviations: how far past the largest that chance gives a suspect lies, and how far from the
 * refitted model an outlier does, at the least. */
static const double SUSPICION = 0.8;
static const double TOLERANCE = 4.5;
/* In unit form. No well is taken to be narrower than this. */
static const double SAME_PLACE = 1e-3;

typedef struct {
    kg_arena *arena;
    const kg_gp *gp;
    const kg_dataset *data;
    kg_values values;
    size_t *labels; /* by row */
    double *misses; /* by row: a suspect's result less what was expected, in warped units */
} inquiry;

/* The posterior as rows are taken out of it one by one. */
typedef struct {
    kg_matrix precision;
    double *diagonal, *alpha;
    double misfit;
    kg_matrix removed; /* the precision has lost the outer product of each column */
} remainder_fit;

static void take_out(remainder_fit *fit, size_t row)
{
    const size_t count = fit->precision.rows;
    double *column = kg_column_of(fit->removed, fit->removed.columns);
    for (size_t r = 0; r < count; r++)
        column[r] = kg_column_of(fit->precision, kg_fewer(r, row))[kg_more(r, row)];
    for (size_t c = 0; c < fit->removed.columns; c++) {
        const double *earlier = kg_column_of(fit->removed, c);
        for (size_t r = 0; r < count; r++)
            column[r] -= earlier[row] * earlier[r];
    }
    const double pivot = sqrt(fit->diagonal[row]), surprise = fit->alpha[row] / pivot;
    for (size_t r = 0; r < count; r++) {
        column[r] /= pivot;
        fit->diagonal[r] -= kg_square(column[r]);
        fit->alpha[r] -= surprise * column[r];
    }
    fit->misfit -= kg_square(surprise);
    fit->removed.columns++;
}

/* The row whose removal lowers the misfit most, or SIZE_MAX if none is missed by much. */
static size_t worst_row(const inquiry *self, const remainder_fit *fit)
{
    size_t worst = SIZE_MAX;
    double most = 0;
    for (size_t i = 0; i < self->values.count; i++) {
        const size_t row = self->values.rows[i];
        if (self->labels[row] == SUSPECT || !(fit->diagonal[row] > 0))
            continue;
        const double miss = fit->alpha[row] / fit->diagonal[row];
        if (fabs(miss) > LEAST_MISS && miss * fit->alpha[row] > most) {
            most = miss * fit->alpha[row];
            worst = row;
        }
    }
    return worst;
}

/* Rosner's generalized ESD test: outliers mask one another, so the worst rows are taken out in
 * turn, and all up to the last that stood out are suspects. */
static void find_suspects(const inquiry *self)
{
    kg_arena *arena = self->arena;
    const kg_gp *gp = self->gp;
    const kg_mark mark = kg_arena_mark(arena);
    const size_t count = gp->count;
    const size_t most = kg_fewer(1 + self->values.count / RESULTS_PER_OUTLIER, MOST_OUTLIERS);
    remainder_fit fit = {
        .precision = kg_gp_precision(arena, gp),
        .diagonal = kg_doubles(arena, count),
        .alpha = kg_clone(arena, gp->alpha, count),
        .misfit = kg_dot(count, gp->whitened, gp->whitened),
        .removed = {count, 0, count, kg_doubles(arena, count * most)},
    };
    for (size_t r = 0; r < count; r++)
        fit.diagonal[r] = kg_column_of(fit.precision, r)[r];

    /* The largest of n normal deviates is about the root of 2 log n. */
    const double limit = kg_square(sqrt(2 * log((double)self->values.count)) + SUSPICION);
    size_t order[MOST_OUTLIERS], taken = 0, suspects = 0;
    for (size_t row; taken < most && (row = worst_row(self, &fit)) != SIZE_MAX;) {
        const double before = fit.misfit;
        self->misses[row] = fit.alpha[row] / fit.diagonal[row];
        self->labels[row] = SUSPECT;
        order[taken++] = row;
        take_out(&fit, row);
        if ((before - fit.misfit) * (double)(count - taken) > limit * fit.misfit)
            suspects = taken;
    }
    while (taken > suspects)
        self->labels[order[--taken]] = KEPT;
    kg_arena_release(arena, mark);
}

/* The nearest other result of the same member, or the row itself if there is none. */
static size_t neighbour_of(const inquiry *self, size_t row, double *distance)
{
    const kg_row *rows = self->data->rows;
    size_t nearest = row;
    double least = INFINITY;
    for (size_t i = 0; i < self->values.count; i++) {
        const size_t other = self->values.rows[i];
        if (other == row || rows[other].member != rows[row].member)
            continue;
        const double d2 = kg_unit_distance2(self->data->space, rows[row].point, rows[other].point);
        nearest = d2 < least ? other : nearest;
        least = fmin(least, d2);
    }
    *distance = sqrt(least);
    return nearest;
}

/* Neighbours that depart from the rest in the same direction have found something real. */
static size_t clear_corroborated(const inquiry *self)
{
    size_t cleared[2 * MOST_OUTLIERS], count = 0, suspects = 0;
    for (size_t row = 0; row < self->data->row_count; row++) {
        if (self->labels[row] != SUSPECT)
            continue;
        double distance;
        const size_t other = neighbour_of(self, row, &distance);
        if (self->labels[other] == SUSPECT && self->misses[other] * self->misses[row] > 0) {
            cleared[count++] = row;
            cleared[count++] = other;
        }
    }
    while (count)
        self->labels[cleared[--count]] = KEPT;
    for (size_t row = 0; row < self->data->row_count; row++)
        suspects += self->labels[row] == SUSPECT;
    return suspects;
}

static const kg_dataset *kept_rows(const inquiry *self)
{
    kg_dataset *kept = kg_subset(self->arena, self->data, self->labels, KEPT);
    kg_member *members = KG_NEW(self->arena, kg_member, kept->member_count);
    for (size_t m = 0; m < kept->member_count; m++)
        members[m] = kg_member_of(kept->members[m].output, m, kept->row_count, kept->rows);
    kept->members = members;
    return kept;
}

/* In deviations. Where the model misses its own rows widely, a wide miss means little. */
static double tolerance_of(kg_arena *arena, const kg_gp *clean)
{
    kg_moments *held_out = KG_NEW(arena, kg_moments, clean->count);
    kg_leave_one_out(arena, clean, held_out);
    double widest = 0;
    for (size_t r = 0; r < clean->count; r++) {
        const double miss = fabs(kg_gp_target(clean, r) - held_out[r].mean);
        if (clean->data->rows[r].direction == KG_VALUE && miss > LEAST_MISS / 10)
            widest = fmax(widest, miss / held_out[r].sd);
    }
    return fmax(TOLERANCE + 30 / (double)clean->count, 2 * widest);
}

/* The best result of an objective may be a narrow optimum, and one point cannot tell. It stands
 * unless a repeat contradicts it, or the results are noisy and it beats them by their whole range.
 */
static bool may_be_optimum(const inquiry *self, const kg_gp *clean, size_t row, double noise)
{
    const kg_row *told = &self->data->rows[row];
    const kg_member *range = &clean->data->members[told->member];
    if (!kg_is_objective(range->output))
        return false;
    const double lead =
        kg_sign_of(range->output) > 0 ? range->low - told->result : told->result - range->high;
    double distance;
    (void)neighbour_of(self, row, &distance);
    const bool incredible = noise > LEAST_NOISE && lead > range->high - range->low;
    return lead > 0 && distance > SAME_PLACE && !incredible;
}

static bool is_outlier(const inquiry *self, kg_posterior *posterior, size_t row, double tolerance)
{
    const kg_gp *clean = posterior->gp;
    const kg_row *told = &self->data->rows[row];
    const kg_warp *warp = &clean->warps[told->member];
    const size_t task = kg_task_of(&clean->features, told->member, told->point);
    kg_moments at;
    kg_posterior_batch(posterior, told->member, 1, told->point, &at);
    const double noise = sqrt(clean->signal * kg_gp_task_noise(clean, task, at.mean));

    /* In the user's units, since the result may lie outside the warp's domain. */
    const double reach = tolerance * hypot(at.sd, noise), expected = kg_warp_invert(warp, at.mean);
    const double edge = kg_warp_invert(warp, at.mean + copysign(reach, told->result - expected));
    const double own_error = isnan(told->variance) ? 0 : tolerance * sqrt(told->variance);
    const double allowed =
        fmax(fmax(fabs(edge - expected), own_error), LEAST_MISS * (warp->high - warp->low));
    return fabs(told->result - expected) > allowed && !may_be_optimum(self, clean, row, noise);
}

/* Clears the suspects that the clean process can explain, and lists the rest. */
static kg_outliers judge(const inquiry *self, const kg_gp *clean, size_t suspects)
{
    kg_row *rows = KG_NEW(self->arena, kg_row, suspects);
    kg_outliers outliers = {0, rows};
    const kg_mark mark = kg_arena_mark(self->arena);
    const double tolerance = tolerance_of(self->arena, clean);
    kg_posterior *posterior = kg_posterior_create(self->arena, clean);
    for (size_t row = 0; row < self->data->row_count; row++) {
        if (self->labels[row] == SUSPECT && is_outlier(self, posterior, row, tolerance))
            rows[outliers.count++] = self->data->rows[row];
        else
            self->labels[row] = KEPT;
    }
    kg_arena_release(self->arena, mark);
    return outliers;
}

static kg_gp *investigate(const inquiry *self, size_t spare, kg_choice *choice,
                          kg_outliers *outliers)
{
    find_suspects(self);
    const size_t suspects = clear_corroborated(self);
    if (!suspects)
        return NULL;
    *choice = (kg_choice){0};
    kg_gp *clean = kg_gp_refit(self->arena, kept_rows(self), REFIT, choice, spare);
    if (!clean)
        return NULL;
    *outliers = judge(self, clean, suspects);
    if (!outliers->count)
        return NULL;
    if (outliers->count == suspects)
        return clean;
    return kg_gp_refit(self->arena, kept_rows(self), (kg_effort){REFIT.evaluations, 0}, choice,
                       spare);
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
    const inquiry self = {arena,
                          gp,
                          data,
                          kg_values_of(arena, data),
                          KG_NEW(arena, size_t, data->row_count),
                          kg_doubles(arena, data->row_count)};
    kg_choice refitted;
    kg_outliers found;
    kg_gp *clean =
        self.values.count >= FEWEST_RESULTS ? investigate(&self, spare, &refitted, &found) : NULL;
    if (!clean) {
        kg_arena_release(arena, mark);
        return gp;
    }
    *choice = refitted;
    *outliers = found;
    return clean;
}
