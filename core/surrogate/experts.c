#include "core/surrogate/experts.h"

#include "core/gp/holdout.h"
#include "core/gp/posterior.h"
#include "core/math/rank.h"
#include "core/math/vector.h"
#include "core/surrogate/clusters.h"

enum { MOST_ROUNDS = 6, FOLDS = 5, MOST_CHOSEN_EXPERTS = 4, RESULTS_PER_CHOSEN_EXPERT = 7 };
static const kg_effort ROUGH_FIT = {.evaluations = 15},
                       FINE_FIT = {.evaluations = 25, .challenges = 8};
/* While results are moving, the gate only keeps the pieces compact. */
static const kg_gate_freedom LOOSE_GATE = {2, 1};
enum { STRAIGHT_GATES = 2 };
static const kg_gate_freedom GATES[] = {{250, 0.1}, {2000, 0.1}, {250, 75}, {2000, 600}};

/* The share of its error that a bolder model must get under: a sharper or more curved gate, and
 * more experts, whose partition was chosen on the very results that it is judged by. */
static const double BOLDER_GATE = 0.9;
static const double BETTER_PIECES = 0.6;
static const double BETTER_BLEND = 0.9;
/* Pieces are clean if they cause less than this share of the error, and may then cost a little. */
static const double CLEAN_PIECES = 0.2;
static const double CLEAN_BLEND = 1.3;
/* See suggests_pieces. The miss is a share of the results' range. */
static const double HEAVY_TAILS = 1.7;
static const double LARGE_MISS = 0.07;

typedef struct {
    kg_arena *arena;
    const kg_gp *whole;
    kg_values values;
    kg_mixture mixture;
    size_t *labels;      /* by row */
    kg_moments *beliefs; /* by row, then expert: without having seen the row, and with noise */
    double *weights;
} partition;

/* Cross-validated: of the blend, and of each result's own expert. */
typedef struct {
    double blend, own;
} errors;

/* Experts share their units, so none has a warp of its own. */
static const kg_dataset *piece_of(const partition *self, size_t expert)
{
    kg_dataset *piece = kg_subset(self->arena, self->mixture.data, self->labels, expert);
    kg_model_settings *settings = KG_NEW(self->arena, kg_model_settings, 1);
    *settings = *piece->settings;
    piece->settings = settings;
    if (settings->transform == KG_TRANSFORM_LOG)
        return piece;
    settings->transform = KG_TRANSFORM_NONE;
    /* A flat piece among others is known to be flat, though its own results cannot show a scale. */
    const double range = piece->members[0].high - piece->members[0].low;
    if (!kg_dataset_varies(piece) && !settings->signal_variance.given &&
        settings->mean != KG_MEAN_ZERO)
        settings->signal_variance = (kg_optional){true, kg_square(1e-4 * range)};
    return piece;
}

static void record_beliefs(const partition *self, size_t expert)
{
    const kg_mark mark = kg_arena_mark(self->arena);
    const kg_gp *gp = self->mixture.experts[expert];
    const kg_values own = kg_values_of(self->arena, gp->data);
    kg_moments *held_out = KG_NEW(self->arena, kg_moments, gp->count);
    kg_leave_one_out(self->arena, gp, held_out);
    kg_posterior *posterior = kg_posterior_create(self->arena, gp);
    double *noises = kg_doubles(self->arena, gp->task_count);
    for (size_t task = 0; task < gp->task_count; task++)
        noises[task] = sqrt(gp->signal * kg_gp_task_noise(gp, task, 0));

    for (size_t i = 0, next = 0; i < self->values.count; i++) {
        const size_t r = self->values.rows[i];
        const kg_row *row = &self->mixture.data->rows[r];
        kg_moments *belief = &self->beliefs[r * self->mixture.count + expert];
        if (self->labels[r] == expert) {
            *belief = held_out[own.rows[next++]];
        } else {
            kg_posterior_batch(posterior, row->member, 1, row->point, belief);
            belief->sd = hypot(belief->sd, noises[self->whole->tasks[r]]);
        }
        belief->mean += kg_expert_offset(&self->mixture, expert, row->member);
    }
    kg_arena_release(self->arena, mark);
}

static bool all_large_enough(const partition *self, const size_t *labels)
{
    size_t sizes[KG_MOST_EXPERTS] = {0};
    for (size_t i = 0; i < self->values.count; i++)
        sizes[labels[self->values.rows[i]]]++;
    for (size_t k = 0; k < self->mixture.count; k++)
        if (sizes[k] < KG_FEWEST_PER_EXPERT)
            return false;
    return true;
}

/* Each fit starts cold: one that has made room for a stray result does not recover from it. */
static bool fit_experts(const partition *self, kg_effort effort, size_t spare)
{
    const kg_gp *whole = self->whole;
    const bool noisy = kg_gp_task_noise(whole, 0, 0) > 1e-4;
    for (size_t k = 0; k < self->mixture.count; k++) {
        const kg_effort own = {effort.evaluations, kg_more(effort.challenges, noisy)};
        self->mixture.experts[k] =
            kg_gp_refit(self->arena, piece_of(self, k), own, &(kg_choice){0}, spare);
        if (!self->mixture.experts[k])
            return false;
        record_beliefs(self, k);
    }
    return true;
}

static double target_of(const kg_mixture *mixture, size_t row)
{
    const kg_row *told = &mixture->data->rows[row];
    return kg_warp_apply(&mixture->experts[0]->warps[told->member], told->result).value;
}

/* Student's t with 4 degrees, up to a constant: experts are overconfident outside their piece. */
static double log_density(kg_moments belief, double value)
{
    return -log(belief.sd) - 2.5 * log1p(kg_square((value - belief.mean) / belief.sd) / 4);
}

/* Returns whether any result moved. */
static bool reassign(const partition *self, size_t *labels)
{
    const kg_mixture *mixture = &self->mixture;
    kg_gate_fit(self->arena, mixture->gate, mixture->data, self->values, self->labels, LOOSE_GATE);
    bool moved = false;
    for (size_t i = 0; i < self->values.count; i++) {
        const size_t r = self->values.rows[i];
        const double target = target_of(mixture, r);
        kg_gate_weights(mixture->gate, mixture->data->rows[r].point, self->weights);
        double best = -INFINITY;
        for (size_t k = 0; k < mixture->count; k++) {
            const double score =
                log(self->weights[k]) + log_density(self->beliefs[r * mixture->count + k], target);
            labels[r] = score > best ? k : labels[r];
            best = fmax(best, score);
        }
        moved |= labels[r] != self->labels[r];
    }
    return moved;
}

/* The mean absolute miss, as a share of the results' range. The mean square would be ruled by the
 * luck of a few points at a border. */
static double error_of(const kg_mixture *mixture, kg_values values, const kg_moments *held_out)
{
    double sizes = 0;
    for (size_t i = 0; i < values.count; i++) {
        const size_t r = values.rows[i];
        const kg_row *row = &mixture->data->rows[r];
        const kg_warp *warp = &mixture->experts[0]->warps[row->member];
        const double miss =
            (kg_warp_invert(warp, held_out[r].mean) - row->result) / (warp->high - warp->low);
        sizes += fabs(miss) / (double)values.count;
    }
    return sizes;
}

/* Predicts each result with a gate that has not seen it either. */
static void cross_validate(const partition *self, kg_gate_freedom freedom, kg_moments *held_out)
{
    const kg_mixture *mixture = &self->mixture;
    const kg_mark mark = kg_arena_mark(self->arena);
    kg_values seen = {0, KG_NEW(self->arena, size_t, self->values.count)};
    for (size_t fold = 0; fold < FOLDS; fold++) {
        seen.count = 0;
        for (size_t i = 0; i < self->values.count; i++)
            if (i % FOLDS != fold)
                seen.rows[seen.count++] = self->values.rows[i];
        kg_gate_fit(self->arena, mixture->gate, mixture->data, seen, self->labels, freedom);
        for (size_t i = fold; i < self->values.count; i += FOLDS) {
            const size_t r = self->values.rows[i];
            kg_gate_weights(mixture->gate, mixture->data->rows[r].point, self->weights);
            held_out[r] =
                kg_blend(mixture->count, self->weights, self->beliefs + r * mixture->count);
        }
    }
    kg_arena_release(self->arena, mark);
}

static double own_weight(const partition *self, size_t row)
{
    kg_gate_weights(self->mixture.gate, self->mixture.data->rows[row].point, self->weights);
    return self->weights[self->labels[row]];
}

static bool separates(const partition *self, kg_gate_freedom freedom)
{
    kg_gate_fit(self->arena, self->mixture.gate, self->mixture.data, self->values, self->labels,
                freedom);
    for (size_t i = 0; i < self->values.count; i++)
        if (own_weight(self, self->values.rows[i]) < 0.5)
            return false;
    return true;
}

/* Fits the gate that cross-validates best, and returns its error. Borders curve only if they must.
 */
static double fit_gate(partition *self)
{
    kg_mixture *mixture = &self->mixture;
    double least = INFINITY;
    kg_gate_freedom chosen = GATES[0];
    const bool straight = separates(self, GATES[STRAIGHT_GATES - 1]);
    for (size_t g = 0; g < (straight ? STRAIGHT_GATES : sizeof GATES / sizeof GATES[0]); g++) {
        kg_moments *held_out = KG_NEW(self->arena, kg_moments, mixture->data->row_count);
        cross_validate(self, GATES[g], held_out);
        const double error = error_of(mixture, self->values, held_out);
        if (!g || error < BOLDER_GATE * least) {
            least = error;
            chosen = GATES[g];
            mixture->held_out = held_out;
        }
    }
    kg_gate_fit(self->arena, mixture->gate, mixture->data, self->values, self->labels, chosen);
    return least;
}

static partition partition_create(kg_arena *arena, const kg_gp *whole, size_t count)
{
    const kg_dataset *data = whole->data;
    return (partition){
        .arena = arena,
        .whole = whole,
        .values = kg_values_of(arena, data),
        .mixture = {data, count, KG_NEW(arena, kg_gp *, count), kg_gate_create(arena, data, count),
                    NULL},
        .labels = KG_NEW(arena, size_t, data->row_count),
        .beliefs = KG_NEW(arena, kg_moments, data->row_count * count),
        .weights = kg_doubles(arena, count),
    };
}

static void copy_labels(const partition *self, const size_t *from, size_t *to)
{
    for (size_t r = 0; r < self->mixture.data->row_count; r++)
        to[r] = from[r];
}

/* That of the experts on their own results, as if the gate were never wrong. */
static double own_error(const partition *self)
{
    kg_moments *own = KG_NEW(self->arena, kg_moments, self->mixture.data->row_count);
    for (size_t i = 0; i < self->values.count; i++) {
        const size_t r = self->values.rows[i];
        own[r] = self->beliefs[r * self->mixture.count + self->labels[r]];
    }
    return error_of(&self->mixture, self->values, own);
}

/* Lets the results move, and returns the errors where they end up, or infinity. */
static errors settle(partition *self)
{
    size_t *next = KG_NEW(self->arena, size_t, self->mixture.data->row_count);
    for (size_t round = 1; all_large_enough(self, self->labels); round++) {
        const kg_mark mark = kg_arena_mark(self->arena);
        if (!fit_experts(self, ROUGH_FIT, 0))
            break;
        if (round == MOST_ROUNDS || !reassign(self, next) || !all_large_enough(self, next))
            return (errors){fit_gate(self), own_error(self)};
        copy_labels(self, next, self->labels);
        kg_arena_release(self->arena, mark);
    }
    return (errors){INFINITY, INFINITY};
}

/* Whether better pieces would hardly help, as most of the error is the gate's. */
static bool has_clean_pieces(errors found)
{
    return found.own < CLEAN_PIECES * found.blend;
}

/* Leaves the labels of the best partition that the first few starts lead to. */
static errors search_labels(partition *self, size_t start_count)
{
    static const kg_clustering starts[] = {kg_cluster_by_means, kg_cluster_by_jumps,
                                           kg_cluster_by_slices};
    size_t *best = KG_NEW(self->arena, size_t, self->mixture.data->row_count);
    errors least = {INFINITY, INFINITY};
    for (size_t s = 0; s < start_count && !has_clean_pieces(least); s++) {
        const kg_mark mark = kg_arena_mark(self->arena);
        starts[s](self->arena, self->whole, self->values, self->mixture.count, self->labels);
        const errors found = settle(self);
        if (found.blend + found.own < least.blend + least.own) {
            least = found;
            copy_labels(self, self->labels, best);
        }
        kg_arena_release(self->arena, mark);
    }
    copy_labels(self, best, self->labels);
    return least;
}

static bool finish(partition *self, size_t spare)
{
    return fit_experts(self, FINE_FIT, spare) && isfinite(fit_gate(self));
}

kg_mixture kg_mixture_fit(kg_arena *arena, kg_gp *gp, size_t count, size_t spare)
{
    count = kg_fewer(kg_fewer(count, KG_MOST_EXPERTS),
                     kg_values_of(arena, gp->data).count / KG_FEWEST_PER_EXPERT);
    if (count < 2)
        return kg_mixture_of_one(arena, gp);
    partition self = partition_create(arena, gp, count);
    const bool fitted = isfinite(search_labels(&self, 3).blend) && finish(&self, spare);
    return fitted ? self.mixture : kg_mixture_of_one(arena, gp);
}

/* The root of the mean square over the median, which for Gaussian misses is 1.5. */
static double tail_weight(kg_arena *arena, size_t count, const double *sizes)
{
    const double median = sizes[kg_smallest(arena, count, sizes, count / 2 + 1)[count / 2]];
    return sqrt(kg_dot(count, sizes, sizes) / (double)count) / median;
}

/* A process that has to span a jump misses a few results by far more than the rest. */
static bool suggests_pieces(kg_arena *arena, const kg_gp *gp, kg_values values,
                            const kg_moments *held_out)
{
    double *misses = kg_doubles(arena, values.count), *surprises = kg_doubles(arena, values.count);
    double largest = 0;
    for (size_t i = 0; i < values.count; i++) {
        const size_t r = values.rows[i];
        misses[i] = fabs(kg_gp_target(gp, r) - held_out[r].mean);
        surprises[i] = misses[i] / held_out[r].sd;
        largest = fmax(largest, surprises[i] > 2 ? misses[i] : 0);
    }
    return largest > LARGE_MISS && (tail_weight(arena, values.count, surprises) > HEAVY_TAILS ||
                                    tail_weight(arena, values.count, misses) > 2 * HEAVY_TAILS);
}

/* An expert can swallow a narrow peak that no gate can carve out. The blend then flattens it. */
static bool keeps_extremes(const partition *self)
{
    const kg_mixture *mixture = &self->mixture;
    for (size_t i = 0; i < self->values.count; i++) {
        const size_t r = self->values.rows[i];
        const kg_row *row = &mixture->data->rows[r];
        const kg_member *range = &mixture->data->members[row->member];
        const bool extreme = row->result == range->low || row->result == range->high;
        if (extreme && own_weight(self, r) < 0.7)
            return false;
    }
    return true;
}

kg_mixture kg_mixture_choose(kg_arena *arena, kg_gp *gp)
{
    kg_mixture one = kg_mixture_of_one(arena, gp);
    one.held_out = kg_mixture_held_out(arena, &one);
    const kg_values values = kg_values_of(arena, gp->data);
    const size_t most = kg_fewer(values.count / RESULTS_PER_CHOSEN_EXPERT, MOST_CHOSEN_EXPERTS);
    if (most < 2 || !suggests_pieces(arena, gp, values, one.held_out))
        return one;

    const double whole = error_of(&one, values, one.held_out);
    errors least = {whole, whole};
    partition best = {0};
    for (size_t count = 2;
         count <= kg_fewer(most, kg_more(best.mixture.count, 2) + 1) && !has_clean_pieces(least);
         count++) {
        partition rival = partition_create(arena, gp, count);
        const errors found = search_labels(&rival, 2);
        /* The gate's error is mostly luck at a few points, so the pieces must gain too. */
        const double needed = has_clean_pieces(found) ? CLEAN_BLEND : BETTER_BLEND;
        if (found.blend < needed * least.blend && found.own < BETTER_PIECES * least.own) {
            least = found;
            best = rival;
        }
    }
    if (!best.mixture.count || !finish(&best, 0))
        return one;
    /* An extreme that merely lies at a cliff's edge is kept by the sharpest straight gate. */
    const bool sound = keeps_extremes(&best) ||
                       (separates(&best, GATES[STRAIGHT_GATES - 1]) && keeps_extremes(&best));
    return sound ? best.mixture : one;
}
