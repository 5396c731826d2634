/* The numbers here were fitted to the cost of optimizing many randomly generated functions. That
 * cost is flat in each of them, so none needs a second digit. */
#include "core/gp/prior.h"

#include "core/gp/additive.h"
#include "core/math/rank.h"
#include "core/math/vector.h"

enum { EARLY_ROWS = 16 };

/* Student's t: sure enough to steady a fit to five points, yet overruled by clear evidence. */
static const double DEGREES_OF_FREEDOM = 8;
/* The prior density, relative to its peak, of a variable that does not matter at all. */
static const double OFF_CHANCE = 0.02;
/* The deviation of a signal that is no larger than its results, which span 1. */
static const double PLAIN_SIGNAL = 0.3;
/* Logs of shares of the results' range: one that a few results dwarf, and the least to be resolved.
 */
static const double DWARFED = -7, LEAST_LOG_OFFSET = -200;

double kg_log_prior(const kg_parameter *parameter, double value, double *slope)
{
    *slope = -parameter->decay;
    double density = -parameter->decay * (value - parameter->lower);
    if (parameter->spread > 0) {
        const double z = (value - parameter->centre) / parameter->spread, n = DEGREES_OF_FREEDOM;
        *slope -= (n + 1) * z / (n + z * z) / parameter->spread;
        density -= (n + 1) / 2 * log1p(z * z / n);
    }
    if (parameter->off_chance > 0) {
        const double off = 1 / (1 + exp(2 * (value - parameter->centre + 1.5)));
        const double spike = parameter->off_chance * off, slab = exp(density);
        *slope = (slab * *slope - 2 * spike * (1 - off)) / (slab + spike);
        density = log(slab + spike);
    }
    return density;
}

double kg_variable_extent(const kg_variable *variable)
{
    if (variable->type == KG_CATEGORICAL)
        return 1;
    if (variable->type == KG_ORDINAL)
        return fmax((double)variable->level_count - 1, 1);
    return variable->log ? log(variable->max) - log(variable->min)
                         : fmin(variable->max - variable->min, 1e308);
}

static kg_parameter held(double value)
{
    return (kg_parameter){.start = value, .lower = value, .upper = value};
}

static kg_parameter around(double centre, double spread, double lower, double upper)
{
    return (kg_parameter){true, centre, lower, upper, centre, spread, .decay = 0};
}

static void describe_scales(const kg_gp *gp, kg_parameter *common, kg_parameter *scales)
{
    const kg_space *space = gp->data->space;
    const kg_model_settings *settings = gp->data->settings;
    double widest = 0;
    for (size_t v = 0; v < space->count; v++)
        widest = fmax(widest, kg_variable_extent(&space->variables[v]));

    /* Distances in the cube grow as the root of its dimension, and so should length scales. An
     * additive kernel measures along few variables at a time. */
    const double typical = -log(0.25 * pow((double)space->count, gp->form.additive ? 0.2 : 0.5));
    *common =
        settings->length_scale_count ? held(0) : around(typical, 0.8, typical - 5, typical + 7);
    for (size_t v = 0; v < space->count; v++) {
        const double extent = kg_variable_extent(&space->variables[v]);
        if (settings->length_scale_count)
            scales[v] =
                held(log(extent / settings->length_scales[v % settings->length_scale_count]));
        else if (settings->ard == KG_NO)
            scales[v] = held(log(extent / widest));
        else if (!gp->features.spans[v].count || space->count == 1)
            scales[v] = held(0);
        else
            scales[v] = around(space->variables[v].type == KG_CATEGORICAL ? -1.2 : 0, 0.55, -10, 6);
        scales[v].off_chance = scales[v].free ? OFF_CHANCE : 0;
    }
}

static void describe_signal(const kg_gp *gp, kg_parameter *signal)
{
    const kg_optional *fixed = &gp->data->settings->signal_variance;
    const kg_member *first = &gp->data->members[0];
    if (fixed->given)
        *signal = held(log(fixed->value) - 2 * log(first->high - first->low));
    else if (gp->profiled)
        *signal = held(0);
    else
        *signal = around(-2, 3, -25, 15);

    /* Results that are all alike, and exact, say nothing of it. */
    if (signal->free && !kg_dataset_varies(gp->data))
        *signal = held(signal->start);
}

static void describe_trend(const kg_gp *gp, kg_parameter *terms)
{
    /* Results are centred on their average, which is biased once they crowd around an optimum. */
    terms[KG_TERM_CONSTANT] = held(0.7);
    static const double centres[] = {[KG_TERM_LINEAR] = -0.4,
                                     [KG_TERM_BOWL] = -0.7,
                                     [KG_TERM_SQUARES] = -3.5,
                                     [KG_TERM_CROSS] = -3};
    for (kg_term term = KG_TERM_LINEAR; term < KG_TERM_COUNT; term++)
        terms[term] = kg_trend_has(&gp->trend, term) ? around(centres[term], 2, -14, 28) : held(0);
    /* Beside a fixed kernel the mean is not shrunk, as in ordinary and universal kriging. */
    const kg_model_settings *settings = gp->data->settings;
    if (settings->signal_variance.given && settings->length_scale_count)
        terms[KG_TERM_CONSTANT] = terms[KG_TERM_LINEAR] = held(9);
}

static void describe_noise(const kg_gp *gp, kg_parameter *all)
{
    for (size_t task = 0; task <= gp->task_count; task++)
        all[gp->layout.noise + task] = held(KG_NO_NOISE);
    for (size_t r = 0; r < gp->data->row_count; r++) {
        const size_t index = kg_gp_noise_index(gp, r);
        if (index != SIZE_MAX)
            all[index] = (kg_parameter){true, KG_NO_NOISE, KG_NO_NOISE, 8, .decay = 0.08};
    }
}

/* How far a fairly near result lies from where the warp bends, as the log of a share of the range.
 * It is judged from the first rows, because later ones crowd around an optimum. */
static double log_typical_offset(kg_arena *arena, const kg_gp *gp, size_t member)
{
    const kg_member *range = &gp->data->members[member];
    const double end = gp->form.warp == KG_WARP_FLOOR ? range->low : range->high;
    const double bend = gp->form.warp == KG_WARP_ASINH ? range->pivot : end;
    double offsets[EARLY_ROWS];
    size_t count = 0;
    for (size_t r = 0; r < gp->data->row_count && count < EARLY_ROWS; r++) {
        const kg_row *row = &gp->data->rows[r];
        offsets[count] = fabs(row->result / 2 - bend / 2);
        count += row->member == member && row->direction == KG_VALUE && offsets[count] > 0;
    }
    if (!count)
        return 0;
    const double offset = offsets[kg_smallest(arena, count, offsets, count)[count / 3]];
    return fmax(log(offset) - log(range->high / 2 - range->low / 2), LEAST_LOG_OFFSET);
}

static kg_parameter gap_of(kg_arena *arena, const kg_gp *gp, size_t member)
{
    /* A log that ends at an objective's worst results would spend the model on how they differ. */
    const kg_output *output = gp->data->members[member].output;
    const kg_role blurred = gp->form.warp == KG_WARP_CEILING ? KG_MINIMIZE : KG_MAXIMIZE;
    if (output && output->role == blurred)
        return around(-1, 1.6, -6, 6);
    /* A run that diverges can stretch the range until all the other results look alike. */
    const double typical = log_typical_offset(arena, gp, member);
    const double centre = typical < DWARFED ? typical : -1;
    return around(centre, 1.6, centre - 19, 6);
}

static void describe_warp(kg_arena *arena, const kg_gp *gp, size_t member, kg_parameter *shape)
{
    const kg_warp_kind kind = gp->form.warp;
    const bool box_cox = kind == KG_WARP_FLOOR || kind == KG_WARP_CEILING;
    shape[KG_WARP_GAP] = kg_warp_is_shaped(kind) ? gap_of(arena, gp, member) : held(0);
    shape[KG_WARP_POWER] = box_cox ? around(0.1, 0.4, 0, 2) : held(0);
}

/* Coupled outputs start out alike, but each with a part of its own. */
static kg_parameter coupling_of_outputs(size_t a, size_t b)
{
    kg_parameter entry = around(0, 1, -100, 100);
    entry.start = b == 0 ? 0.8 : 0.5 * (b == a);
    return entry;
}

/* Levels of fidelity are meant to agree. Yet a few exact results cannot show that they do, so each
 * keeps a part of its own, which is larger while those are fewest. */
static double least_own_part(const kg_gp *gp)
{
    double exact = 0;
    for (size_t r = 0; r < gp->data->row_count; r++)
        exact += gp->tasks[r] == kg_gp_target_task(gp, gp->tasks[r]);
    return 0.08 + 0.2 / (1 + kg_square(exact / 3));
}

/* How levels differ is measured against the signal. A very smooth function's is far larger than
 * its results, and is no reason to expect larger differences. Returns a factor on their deviation.
 */
static double modesty(double log_signal)
{
    return isnan(log_signal) ? 1 : fmin(1, PLAIN_SIGNAL * exp(-log_signal / 2));
}

static kg_parameter coupling_of_levels(const kg_gp *gp, double modest, size_t a, size_t b)
{
    kg_parameter entry = b == a ? around(0.1 * modest, 0.5, least_own_part(gp) * modest, 100)
                                : around(b == 0, 0.4, -100, 100);
    entry.start = coupling_of_outputs(a, b).start;
    return entry;
}

static void describe_coupling(const kg_gp *gp, double modest, kg_parameter *entries)
{
    *entries++ = held(1);
    for (size_t a = 1; a < gp->task_count; a++)
        for (size_t b = 0; b <= a; b++)
            *entries++ = gp->data->member_count == 1 ? coupling_of_levels(gp, modest, a, b)
                                                     : coupling_of_outputs(a, b);
}

static void describe_links(const kg_gp *gp, kg_parameter *coefficients)
{
    for (size_t l = 0; l < gp->embedding.link_count; l++) {
        const kg_link *link = &gp->embedding.links[l];
        if (link->kind == KG_LINK_SHEAR)
            coefficients[link->coefficient] = around(0, 0.55, -1000, 1000);
        if (link->kind != KG_LINK_LEVEL)
            continue;
        coefficients[link->coefficient] = around(0, 1.5, -1000, 1000);
        /* Levels that start at one place would have no reason to part. */
        coefficients[link->coefficient].start = 0.4 * sin(2.4 * (double)link->coefficient + 1);
    }
}

const kg_parameter *kg_parameters_of(kg_arena *arena, const kg_gp *gp, double log_signal)
{
    const kg_layout *layout = &gp->layout;
    kg_parameter *all = KG_NEW(arena, kg_parameter, layout->count);
    describe_signal(gp, all + layout->signal);
    describe_trend(gp, all + layout->trend);
    describe_noise(gp, all);
    describe_scales(gp, all + layout->common_scale, all + layout->scales);
    for (size_t member = 0; member < gp->data->member_count; member++)
        describe_warp(arena, gp, member, all + layout->warps + KG_WARP_SHAPES * member);
    const double modest = modesty(log_signal);
    describe_coupling(gp, modest, all + layout->coupling);
    describe_links(gp, all + layout->links);
    const double one_partner = -log((double)gp->embedding.axis_count);
    all[layout->interaction] =
        gp->form.additive ? around(one_partner, 2, -12, KG_MOST_INTERACTION) : held(0);
    all[layout->discrepancy] =
        gp->features.fidelity_levels > 1 ? around(-2.5 + 2 * log(modest), 2, -40, 10) : held(0);
    for (size_t p = 0; gp->data->settings->priors == KG_NO && p < layout->count; p++)
        all[p].spread = all[p].decay = all[p].off_chance = 0;
    return all;
}
