#include "core/surrogate/choice.h"

#include "core/gp/additive.h"
#include "core/gp/fit.h"
#include "core/math/vector.h"
#include "core/surrogate/standing.h"

/* Logs: of a noise that is more than rounding, and of the scale of a variable that is ignored. */
static const double LEAST_REAL_NOISE = -12, SWITCHED_OFF = -3.5;
/* In unit form. */
static const double SMALL_AMOUNT = 0.1;

/* What the settings and the data leave open. */
typedef struct {
    const kg_dataset *data;
    kg_layout layout;
    bool natural_units; /* a fixed hyperparameter pins the model to them */
    bool several_tasks, derivatives, positive, limited;
    bool can_log, can_stretch, can_shear, can_add, can_correlate;
} options;

typedef struct {
    kg_form form;
    double *theta;
    double evidence;
} candidate;

static options options_of(kg_arena *arena, const kg_dataset *data)
{
    const kg_model_settings *settings = data->settings;
    options open = {.data = data, .positive = true, .limited = true};
    open.natural_units = kg_fixes_hyperparameter(settings);
    for (size_t r = 0; r < data->row_count; r++)
        open.derivatives |= data->rows[r].direction != KG_VALUE;
    for (size_t m = 0; m < data->member_count; m++) {
        open.positive &= data->members[m].low > 0;
        open.limited &= !isnan(data->members[m].pivot);
    }
    const kg_mark mark = kg_arena_mark(arena);
    const kg_features features = kg_features_create(arena, data, &(kg_form){0});
    const bool free_metric = !settings->length_scale_count && settings->ard != KG_NO;
    for (size_t v = 0; v < data->space->count; v++)
        open.can_log |= kg_can_log_input(&data->space->variables[v]);
    const bool free_inputs =
        free_metric && settings->ard == KG_AUTO && settings->mean != KG_MEAN_LINEAR;
    open.can_log &= free_inputs;
    open.can_stretch =
        free_inputs && data->member_count == 1 && kg_is_objective(data->members->output);
    open.can_shear = free_metric && settings->ard == KG_AUTO && kg_can_shear(&features);
    open.can_add = !settings->kernel && !open.natural_units && settings->ard == KG_AUTO &&
                   !open.derivatives && kg_can_add(&features);
    open.can_correlate = kg_can_correlate_levels(&features);
    open.several_tasks = data->member_count * features.fidelity_levels > 1;
    open.layout = kg_layout_of(arena, data, &features);
    kg_arena_release(arena, mark);
    return open;
}

static kg_trend_kind trend_for(const options *open)
{
    static const kg_trend_kind trends[] = {[KG_MEAN_AUTO] = KG_TREND_QUADRATIC,
                                           [KG_MEAN_ZERO] = KG_TREND_NONE,
                                           [KG_MEAN_CONSTANT] = KG_TREND_CONSTANT,
                                           [KG_MEAN_LINEAR] = KG_TREND_LINEAR};
    const kg_model_settings *settings = open->data->settings;
    /* Whoever fixes the kernel's variance means it to be the whole of the variation. */
    if (settings->mean == KG_MEAN_AUTO && settings->signal_variance.given)
        return KG_TREND_CONSTANT;
    return trends[settings->mean];
}

/* Tasks share only the kernel, so a rich trend keeps from them what they could teach each other. */
static bool allows_trend(const options *open, kg_trend_kind trend)
{
    const bool plainer = open->several_tasks && trend_for(open) == KG_TREND_QUADRATIC;
    return trend == trend_for(open) || (plainer && trend == KG_TREND_LINEAR);
}

static bool allows_warp(const options *open, kg_warp_kind warp)
{
    const kg_model_settings *settings = open->data->settings;
    if (settings->transform == KG_TRANSFORM_LOG && open->positive)
        return warp == KG_WARP_LOG;
    if (settings->transform != KG_TRANSFORM_AUTO || open->natural_units ||
        settings->mean == KG_MEAN_ZERO || settings->mean == KG_MEAN_LINEAR)
        return warp == KG_WARP_NONE;
    if (warp == KG_WARP_LOG)
        return open->positive;
    return warp == KG_WARP_ASINH ? open->limited : warp < KG_WARP_COUNT;
}

static bool allows(const options *open, const kg_form *form)
{
    const kg_model_settings *settings = open->data->settings;
    const bool kernel = form->kernel >= KG_SQUARED_EXPONENTIAL && form->kernel <= KG_MATERN52 &&
                        (!settings->kernel || form->kernel == settings->kernel) &&
                        (!open->derivatives || kg_kernel_of(form->kernel)->curvature);
    const bool levels = form->correlated_levels
                            ? open->can_correlate && settings->categorical != KG_ONE_HOT
                            : !open->can_correlate || settings->categorical != KG_CORRELATION;
    return kernel && levels && allows_trend(open, form->trend) && allows_warp(open, form->warp) &&
           (!form->log_inputs || open->can_log) && (!form->sheared || open->can_shear) &&
           (!form->additive || open->can_add) && (!form->stretched || open->can_stretch);
}

static kg_form first_form(const options *open)
{
    const kg_model_settings *settings = open->data->settings;
    return (kg_form){
        .kernel = settings->kernel ? settings->kernel : KG_MATERN52,
        .warp = allows_warp(open, KG_WARP_NONE) ? KG_WARP_NONE : KG_WARP_LOG,
        .trend = allows_trend(open, KG_TREND_LINEAR) ? KG_TREND_LINEAR : trend_for(open),
        .correlated_levels = open->can_correlate && settings->categorical == KG_CORRELATION,
    };
}

/* Fitted numbers flatter a form, and some forms are rarer than others. In log evidence: */
static double handicap(const options *open, const kg_form *form)
{
    static const double warps[KG_WARP_COUNT] = {
        [KG_WARP_FLOOR] = 1.2, [KG_WARP_CEILING] = 0.8, [KG_WARP_ASINH] = 1};
    const double variables = (double)open->data->space->count;
    const double shears = 0.3 + variables * (variables - 1) / 4;
    return warps[form->warp] + (form->kernel == KG_MATERN32) + 0.5 * form->log_inputs +
           4 * __builtin_popcount(form->stretched) + 0.5 * form->additive + shears * form->sheared +
           2 * form->correlated_levels;
}

static void fit(kg_arena *arena, const options *open, size_t evaluations, double to_beat,
                candidate *entry)
{
    const kg_mark mark = kg_arena_mark(arena);
    kg_gp *gp = kg_gp_create(arena, open->data, &entry->form, 0);
    const double behind = handicap(open, &entry->form);
    entry->evidence = kg_gp_fit(arena, gp, evaluations, to_beat + behind, entry->theta) - behind;
    kg_arena_release(arena, mark);
}

/* A challenge changes a copy of the leader, and returns false if it has nothing to offer. */

static bool try_warp(const options *open, candidate *entry, kg_warp_kind warp)
{
    const bool differs = entry->form.warp != warp;
    entry->form.warp = warp;
    kg_fill(open->layout.coupling - open->layout.warps, NAN, entry->theta + open->layout.warps);
    return differs;
}

static bool try_no_warp(const options *open, candidate *entry)
{
    return try_warp(open, entry, KG_WARP_NONE);
}

static bool try_floor(const options *open, candidate *entry)
{
    return try_warp(open, entry, KG_WARP_FLOOR);
}

static bool try_ceiling(const options *open, candidate *entry)
{
    return try_warp(open, entry, KG_WARP_CEILING);
}

static bool try_asinh(const options *open, candidate *entry)
{
    return try_warp(open, entry, KG_WARP_ASINH);
}

/* Products of powers, which engineering is full of, are linear in logs on both sides. */
static bool try_log(const options *open, candidate *entry)
{
    const bool inputs_change = open->can_log && !entry->form.log_inputs;
    entry->form.log_inputs = open->can_log;
    return try_warp(open, entry, KG_WARP_LOG) || inputs_change;
}

static bool try_other_inputs(const options *open, candidate *entry)
{
    (void)open;
    entry->form.log_inputs = !entry->form.log_inputs;
    return true;
}

static const kg_row *best_row(const kg_dataset *data)
{
    const double sign = kg_sign_of(data->members->output);
    const kg_row *best = data->rows;
    for (const kg_row *row = data->rows; row < data->rows + data->row_count; row++)
        if (sign * row->result < sign * best->result)
            best = row;
    return best;
}

/* An amount that is best kept small often acts by its order of magnitude. */
static bool try_stretching(const options *open, candidate *entry)
{
    if (!open->can_stretch)
        return false;
    const kg_space *space = open->data->space;
    const double *best = best_row(open->data)->point;
    uint32_t small = 0;
    for (size_t v = 0; v < space->count; v++)
        small |= best[v] < SMALL_AMOUNT ? kg_stretch_bit(space, v) : 0;
    const uint32_t before = entry->form.stretched;
    entry->form.stretched = small == before ? 0 : small;
    for (size_t v = 0; v < space->count; v++)
        if ((before ^ entry->form.stretched) & kg_stretch_bit(space, v))
            entry->theta[open->layout.scales + v] = NAN;
    return entry->form.stretched != before;
}

static bool try_other_kernel(const options *open, candidate *entry)
{
    const bool smooth = entry->form.kernel == KG_SQUARED_EXPONENTIAL;
    entry->form.kernel = smooth ? KG_MATERN52 : KG_SQUARED_EXPONENTIAL;
    entry->theta[open->layout.common_scale] += smooth ? -0.5 : 0.5;
    return true;
}

static bool try_rough_kernel(const options *open, candidate *entry)
{
    const bool differs = entry->form.kernel != KG_MATERN32;
    entry->form.kernel = differs ? KG_MATERN32 : KG_MATERN52;
    entry->theta[open->layout.common_scale] += differs ? -0.5 : 0.5;
    return true;
}

static bool try_other_metric(const options *open, candidate *entry)
{
    (void)open;
    entry->form.sheared = !entry->form.sheared;
    entry->form.additive = false;
    return true;
}

static bool try_other_structure(const options *open, candidate *entry)
{
    (void)open;
    entry->form.additive = !entry->form.additive;
    entry->form.sheared = false;
    return true;
}

static bool try_other_trend(const options *open, candidate *entry)
{
    (void)open;
    entry->form.trend = entry->form.trend == KG_TREND_LINEAR ? KG_TREND_QUADRATIC : KG_TREND_LINEAR;
    return true;
}

static bool try_other_levels(const options *open, candidate *entry)
{
    (void)open;
    entry->form.correlated_levels = !entry->form.correlated_levels;
    return true;
}

/* The likelihood is flat in a noise that is nearly 0, so no climb leads to a real one. */
static bool try_other_noise(const options *open, candidate *entry)
{
    bool fitted = false;
    for (size_t p = open->layout.noise; p < open->layout.common_scale; p++) {
        fitted |= !isnan(entry->theta[p]);
        entry->theta[p] = entry->theta[p] > LEAST_REAL_NOISE ? KG_NO_NOISE : KG_SOME_NOISE;
    }
    if (entry->theta[open->layout.noise] == KG_SOME_NOISE)
        kg_fill(1 + open->data->space->count, NAN, entry->theta + open->layout.common_scale);
    return fitted;
}

/* Switches off all but the variables that matter most, which no gradual climb would. */
static bool try_pruning(const options *open, candidate *entry)
{
    double *scales = entry->theta + open->layout.scales, top = -INFINITY;
    bool changed = false;
    for (size_t v = 0; v < open->data->space->count; v++)
        top = fmax(top, scales[v]);
    for (size_t v = 0; v < open->data->space->count; v++)
        if (scales[v] < top - 0.4 && scales[v] > SWITCHED_OFF + 0.5) {
            scales[v] = SWITCHED_OFF;
            changed = true;
        }
    return changed;
}

static bool try_cold_start(const options *open, candidate *entry)
{
    kg_fill(open->layout.count, NAN, entry->theta);
    return true;
}

static bool (*const challenges[])(const options *open, candidate *entry) = {
    try_other_noise,  try_floor,        try_ceiling,         try_log,
    try_other_kernel, try_other_levels, try_no_warp,         try_other_inputs,
    try_cold_start,   try_asinh,        try_other_metric,    try_rough_kernel,
    try_pruning,      try_other_trend,  try_other_structure, try_stretching,
};
enum { CHALLENGE_COUNT = sizeof challenges / sizeof challenges[0] };

/* The floor or ceiling stays where it was in the user's units, unless results have passed it. */
static void move_warp(const options *open, kg_choice *choice)
{
    const kg_member *now = &open->data->members[0];
    double *log_gap = &choice->theta[open->layout.warps + KG_WARP_GAP];
    const double gap = exp(*log_gap) * (choice->high - choice->low);
    double advance = 0;
    if (choice->form.warp == KG_WARP_FLOOR)
        advance = choice->low - now->low;
    if (choice->form.warp == KG_WARP_CEILING)
        advance = now->high - choice->high;
    *log_gap = log((advance < gap ? gap - advance : gap) / (now->high - now->low));
    choice->low = now->low;
    choice->high = now->high;
}

static bool adapt(const options *open, kg_choice *choice)
{
    if (choice->parameter_count != open->layout.count || !allows(open, &choice->form))
        return false;
    move_warp(open, choice);
    return true;
}

bool kg_choice_adapt(kg_arena *arena, const kg_dataset *data, kg_choice *choice)
{
    const options open = options_of(arena, data);
    return adapt(&open, choice);
}

double kg_choose(kg_arena *arena, const kg_dataset *data, kg_effort effort, kg_choice *choice)
{
    const options open = options_of(arena, data);
    const size_t count = open.layout.count;
    candidate leader = {.form = first_form(&open), .theta = kg_doubles(arena, count)};
    candidate rival = {.theta = kg_doubles(arena, count)};
    kg_fill(count, NAN, leader.theta);
    if (adapt(&open, choice)) {
        leader.form = choice->form;
        kg_copy(count, choice->theta, leader.theta);
    }
    if (!allows(&open, &leader.form))
        return -INFINITY;
    fit(arena, &open, effort.evaluations, -INFINITY, &leader);
    if (leader.evidence < KG_IMPLAUSIBLE / 2) {
        kg_fill(count, NAN, leader.theta);
        kg_fill(open.layout.common_scale - open.layout.noise, KG_SOME_NOISE,
                leader.theta + open.layout.noise);
        fit(arena, &open, effort.evaluations, -INFINITY, &leader);
    }

    size_t turn = choice->turn % CHALLENGE_COUNT;
    /* Once every challenge has failed against the same leader, more would only repeat them. */
    for (size_t made = 0, lost = 0; made < effort.challenges && lost < CHALLENGE_COUNT; lost++) {
        rival.form = leader.form;
        kg_copy(count, leader.theta, rival.theta);
        const bool offered = challenges[turn](&open, &rival) && allows(&open, &rival.form);
        turn = (turn + 1) % CHALLENGE_COUNT;
        if (!offered)
            continue;
        made++;
        fit(arena, &open, effort.evaluations, leader.evidence, &rival);
        if (rival.evidence > leader.evidence) {
            const candidate beaten = leader;
            lost = rival.evidence > leader.evidence + 1 ? 0 : lost;
            leader = rival;
            rival = beaten;
        }
    }
    *choice = (kg_choice){leader.form,           turn,  data->members[0].low,
                          data->members[0].high, count, leader.theta};
    return leader.evidence;
}
