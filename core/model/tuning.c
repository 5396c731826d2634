#include "core/model/tuning.h"

#include "core/gp/holdout.h"
#include "core/gp/prior.h"
#include "core/math/vector.h"
#include "core/surrogate/evidence.h"

enum { MOST_POLISHED_ROWS = 1000 };
/* In evaluations of the likelihood, for each form. */
static const double CLIMB = 40;
static const double MOST_CHALLENGES = 16;
/* A rough count of operations, which bounds the effort on many rows or variables. */
static const double WORK = 2e10;
/* See prefer_noise. The credit is in log evidence. */
static const double WHITE = 0.3;
static const double NOISE_CREDIT = 3;
static const double FEWEST_NOISY_ROWS = 15;
/* See kg_band_factor. */
static const double IRREGULARITY = 0.4;
static const double OVERFIT = 1.5;
static const double HANDFUL = 4;
/* As a share of a variable's bounds, or of the results' range. */
static const double SAME = 1e-6;

static bool same_place(const kg_dataset *data, const kg_row *a, const kg_row *b)
{
    return a->member == b->member && fabs(a->point[0] - b->point[0]) <= SAME &&
           kg_unit_distance2(data->space, a->point, b->point) <= kg_square(SAME);
}

/* Where replicates disagree there is noise, and each of them counts. */
static bool only_repeats(const kg_dataset *data, kg_values values, size_t row)
{
    const kg_row *told = &data->rows[row];
    const kg_member *range = &data->members[told->member];
    const bool has_derivatives = row + 1 < data->row_count && told[1].direction != KG_VALUE;
    bool repeats = false;
    for (size_t i = 0; !has_derivatives && isnan(told->variance) && i < values.count; i++) {
        const kg_row *other = &data->rows[values.rows[i]];
        if (!same_place(data, told, other))
            continue;
        if (fabs(other->result - told->result) > 10 * SAME * (range->high - range->low))
            return false;
        repeats |= other < told;
    }
    return repeats;
}

const kg_dataset *kg_without_repeats(kg_arena *arena, const kg_dataset *data)
{
    if (kg_fixes_hyperparameter(data->settings))
        return data;
    const kg_values values = kg_values_of(arena, data);
    size_t *repeats = KG_NEW(arena, size_t, data->row_count);
    for (size_t i = 0; i < values.count; i++)
        repeats[values.rows[i]] = only_repeats(data, values, values.rows[i]);
    return kg_subset(arena, data, repeats, 0);
}

static double affordable_evaluations(const kg_dataset *data)
{
    const double rows = (double)data->row_count;
    return WORK / (rows * rows * (rows + 10 * (double)data->space->count + 100));
}

/* Whether the kernel is so short that results tell little of its value at their neighbours. */
static bool is_white(kg_arena *arena, const kg_dataset *data, const kg_choice *choice)
{
    const kg_mark mark = kg_arena_mark(arena);
    const kg_gp *gp = kg_gp_of(arena, data, choice, 0);
    size_t unexplained = 0;
    if (gp && kg_gp_task_noise(gp, 0, 0) < WHITE / 10) {
        const kg_matrix precision = kg_gp_precision(arena, gp);
        for (size_t r = 0; r < gp->count; r++)
            unexplained += 1 / kg_column_of(precision, r)[r] > WHITE;
    }
    kg_arena_release(arena, mark);
    return 2 * unexplained > data->row_count;
}

/* A very short kernel imitates noise. The search's prior likes that better, as it keeps every
 * result alive. But here it would predict spikes, and recommend the luckiest. */
static void prefer_noise(kg_arena *arena, const kg_dataset *data, double evidence,
                         kg_choice *choice)
{
    if ((double)data->row_count < FEWEST_NOISY_ROWS || !is_white(arena, data, choice))
        return;
    const kg_features features = kg_features_create(arena, data, &(kg_form){0});
    const kg_layout layout = kg_layout_of(arena, data, &features);
    kg_choice noisy = kg_choice_clone(arena, choice);
    kg_fill(layout.common_scale - layout.noise, KG_SOME_NOISE / 4, noisy.theta + layout.noise);
    kg_fill(layout.warps - layout.common_scale, NAN, noisy.theta + layout.common_scale);
    const kg_effort effort = {.evaluations = (size_t)CLIMB};
    if (kg_choose(arena, data, effort, &noisy) + NOISE_CREDIT > evidence)
        *choice = noisy;
}

/* The levels take many steps to part, so a challenge that is cut short seldom finds them. */
static bool correlate_levels(kg_arena *arena, const kg_dataset *data, double evidence,
                             kg_choice *choice)
{
    const kg_features features = kg_features_create(arena, data, &(kg_form){0});
    if (data->settings->categorical || choice->form.correlated_levels ||
        !kg_can_correlate_levels(&features))
        return false;
    kg_choice rival = kg_choice_clone(arena, choice);
    rival.form.correlated_levels = true;
    const bool wins =
        kg_choose(arena, data, (kg_effort){.evaluations = 2 * (size_t)CLIMB}, &rival) > evidence;
    *choice = wins ? rival : *choice;
    return wins;
}

/* Finishes the winner's climb, on more rows than the forms were compared on. */
static void polish(kg_arena *arena, const kg_dataset *data, kg_choice *choice)
{
    const kg_dataset sample = kg_prefix(data, MOST_POLISHED_ROWS);
    const double wanted = data->settings->priors == KG_NO ? 10 * CLIMB : CLIMB;
    const kg_effort effort = {.evaluations = (size_t)fmin(affordable_evaluations(&sample), wanted)};
    kg_choice polished = *choice;
    if (effort.evaluations > 2 && kg_choose(arena, &sample, effort, &polished) > -INFINITY)
        *choice = polished;
}

kg_gp *kg_tune(kg_arena *arena, const kg_dataset *data, kg_choice *choice)
{
    const kg_dataset sample = kg_prefix(data, KG_SAMPLE_ROWS);
    const kg_effort effort = {
        .evaluations = (size_t)CLIMB,
        .challenges = (size_t)kg_clamp(affordable_evaluations(&sample) / CLIMB, 3, MOST_CHALLENGES),
    };
    double evidence = kg_choose(arena, &sample, effort, choice);
    if (evidence == -INFINITY)
        return NULL;
    if (correlate_levels(arena, &sample, evidence, choice))
        evidence = kg_choose(arena, &sample, effort, choice);
    prefer_noise(arena, &sample, evidence, choice);
    polish(arena, data, choice);
    return kg_gp_of(arena, data, choice, 0);
}

/* A process that was chosen and fitted on its own results is too sure of itself: where no noise
 * covers for a function that is less regular than the kernel, where many numbers were fitted to
 * each result, and where a handful cannot show the scale. A gate brings doubt enough of its own,
 * and whoever names the kernel gets its textbook deviations. */
double kg_band_factor(const kg_mixture *mixture, const kg_choice *choice)
{
    const kg_gp *gp = mixture->experts[0];
    const kg_model_settings *settings = gp->data->settings;
    if (mixture->count > 1 || settings->kernel || settings->priors == KG_NO ||
        settings->length_scale_count || settings->signal_variance.given)
        return 1;
    double fitted = 0, results = 0, noise_shares = 0;
    for (size_t p = gp->layout.scales; p < choice->parameter_count; p++)
        fitted += !isnan(choice->theta[p]);
    for (size_t r = 0; r < gp->count; r++) {
        if (gp->data->rows[r].direction != KG_VALUE)
            continue;
        const double noise = gp->signal * (kg_gp_fitted_noise(gp, r) + gp->known_noise[r]);
        noise_shares += fmin(noise / kg_square(mixture->held_out[r].sd), 1);
        results++;
    }
    const double rows = (double)gp->count;
    return 1 + IRREGULARITY * (1 - noise_shares / results) + OVERFIT * fmin(fitted / results, 1) +
           fmin(kg_square(HANDFUL / rows), 1);
}
