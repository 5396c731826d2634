/* Which trials become the rows of a dataset. */
#include "core/surrogate/evidence.h"

#include "core/math/rank.h"
#include "core/math/vector.h"
#include "core/surrogate/signs.h"

#include <stdlib.h>

typedef struct {
    const kg_evidence *evidence;
    size_t member_count;
    const size_t *outputs;
    size_t count, capacity;
    bool has_room;          /* for all the rows */
    size_t derivative_room; /* how many more derivative rows may be added */
    size_t derivative_step; /* they are taken in every so many variables */
    kg_row *rows;           /* NULL to count only */
} gathering;

static void add_row(gathering *self, kg_row row)
{
    if (self->rows && self->count < self->capacity)
        self->rows[self->count] = row;
    self->count++;
}

static void add_derivatives(gathering *self, kg_row row, size_t output)
{
    const kg_space *space = &self->evidence->problem->space;
    const kg_trial *trial = &self->evidence->trials[row.trial];
    row.variance = NAN;
    for (size_t v = 0; v < space->count && self->derivative_room; v += self->derivative_step) {
        const kg_variable *variable = &space->variables[v];
        const double told = trial->gradients[output * space->count + v];
        const bool numeric = variable->type == KG_FLOAT || variable->type == KG_INT;
        if (!isfinite(told) || !numeric || isnan(trial->point[v]))
            continue;
        row.direction = v;
        row.derivative = told * kg_variable_slope(variable, row.point[v]);
        self->derivative_room--;
        add_row(self, row);
    }
}

static void add_trial(gathering *self, size_t index, bool with_derivatives)
{
    const kg_evidence *evidence = self->evidence;
    const kg_trial *trial = &evidence->trials[index];
    for (size_t member = 0; member < self->member_count; member++) {
        const size_t output = self->outputs[member];
        const double result = kg_result_of(evidence, index, output);
        if (!isfinite(result))
            continue;
        const bool told = output < evidence->problem->output_count;
        const kg_row row = {
            .point = kg_unit_of(evidence, index),
            .member = member,
            .direction = KG_VALUE,
            .result = result,
            .variance = told && trial->errors ? kg_square(trial->errors[output]) : NAN,
            .trial = index,
        };
        add_row(self, row);
        if (told && trial->gradients && with_derivatives)
            add_derivatives(self, row, output);
    }
}

static int compare_trials(const void *a, const void *b)
{
    const size_t first = *(const size_t *)a, second = *(const size_t *)b;
    return (first > second) - (first < second);
}

/* Orders the trials, which ascend, by their keys, none of which is negative, but for the
 * favourites. */
static const size_t *favourites_first(kg_arena *arena, size_t count, const size_t *trials,
                                      const kg_selection *selection, const double *keys,
                                      size_t wanted)
{
    double *ranks = kg_clone(arena, keys, count);
    for (size_t i = 0; i < selection->favourite_count; i++) {
        const size_t *found =
            bsearch(&selection->favourites[i], trials, count, sizeof *trials, compare_trials);
        if (found)
            ranks[found - trials] = (double)i - (double)selection->favourite_count;
    }
    return kg_smallest(arena, count, ranks, wanted);
}

/* The sample is drawn by a hash of each trial's index, so it barely changes as trials are added,
 * and the fit to it stays warm. A search must also see its latest results, wherever they are, or
 * it would ask for the same disappointment again and again. */
static void add_in_order(kg_arena *arena, gathering *self, size_t count, const size_t *trials,
                         const kg_selection *selection)
{
    enum { NEAREST, LATEST, FAVOURITE, SAMPLED, SOURCES };
    const kg_evidence *evidence = self->evidence;
    const size_t wanted = kg_fewer(count, self->capacity);
    double *keys = kg_doubles(arena, count);
    size_t *latest = KG_NEW(arena, size_t, wanted);
    for (size_t i = 0; i < wanted; i++)
        latest[i] = count - 1 - i;
    for (size_t i = 0; i < count; i++)
        keys[i] = (double)kg_mix_bits(trials[i] + 1);
    const size_t *next[SOURCES] = {
        [LATEST] = latest, [SAMPLED] = kg_smallest(arena, count, keys, wanted)};
    next[FAVOURITE] = favourites_first(arena, count, trials, selection, keys, wanted);
    for (size_t i = 0; selection->focus && i < count; i++)
        keys[i] = kg_unit_distance2(&evidence->problem->space, selection->focus,
                                    kg_unit_of(evidence, trials[i]));
    next[NEAREST] = kg_smallest(arena, count, keys, wanted);

    bool *taken = KG_NEW(arena, bool, count);
    const double shares[] = {selection->focus_share, selection->latest_share,
                             selection->favourite_share};
    double drawn[SOURCES] = {0};
    for (size_t added = 0; added < wanted && self->count < self->capacity; added++) {
        size_t source = 0;
        while (source < SAMPLED && drawn[source] >= shares[source] * (double)(added + 1))
            source++;
        while (taken[*next[source]])
            next[source]++;
        taken[*next[source]] = true;
        drawn[source]++;
        add_trial(self, trials[*next[source]], source == NEAREST || self->has_room);
    }
}

kg_member kg_member_of(const kg_output *output, size_t member, size_t count, const kg_row *rows)
{
    kg_member range = {INFINITY, -INFINITY, NAN, output};
    for (size_t r = 0; r < count; r++)
        if (rows[r].member == member) {
            range.low = fmin(range.low, rows[r].result);
            range.high = fmax(range.high, rows[r].result);
        }
    if (range.low > range.high)
        range.low = range.high = 1;
    if (kg_is_constraint(output)) {
        const double lower = isfinite(output->lower) ? output->lower : output->upper;
        const double upper = isfinite(output->upper) ? output->upper : output->lower;
        const bool positive = output->model.transform == KG_TRANSFORM_LOG;
        range.pivot = lower / 2 + upper / 2;
        range.low = positive && lower <= 0 ? range.low : fmin(range.low, lower);
        range.high = fmax(range.high, upper);
    }
    if (range.high / 2 - range.low / 2 < 1e-300) {
        range.high = range.low > 1e-290 ? range.low : range.low / 2 + 1;
        range.low = range.low > 1e-290 ? range.low / 2 : range.low;
    }
    return range;
}

/* Lists the trials that have a row, and leaves the number of all rows in count. */
static size_t survey(gathering *self, size_t *trials)
{
    size_t count = 0;
    for (size_t t = 0; t < self->evidence->count; t++) {
        const size_t before = self->count;
        add_trial(self, t, true);
        if (self->count > before)
            trials[count++] = t;
    }
    return count;
}

kg_dataset kg_dataset_select(kg_arena *arena, const kg_evidence *evidence, size_t output,
                             const kg_selection *selection)
{
    const kg_problem *problem = evidence->problem;
    size_t *outputs = KG_NEW(arena, size_t, problem->output_count + 1);
    size_t *trials = KG_NEW(arena, size_t, evidence->count);
    const size_t most_derivatives =
        selection->most_derivatives ? selection->most_derivatives : SIZE_MAX;
    gathering self = {evidence, kg_coupled_outputs(problem, output, outputs), outputs,
                      .derivative_room = SIZE_MAX,
                      .derivative_step = 1 + (problem->space.count - 1) / most_derivatives};
    const size_t count = survey(&self, trials);
    const size_t values = self.count - (SIZE_MAX - self.derivative_room);

    const bool signs = output == problem->output_count;
    const size_t most_rows = kg_fewer(selection->most_rows, signs ? KG_MOST_SIGNS : SIZE_MAX);
    const bool in_order = self.count > kg_fewer(selection->ordered_from, most_rows);
    self.has_room = self.count <= most_rows;
    self.capacity = kg_fewer(self.count, most_rows);
    /* In many variables a few gradients would crowd out every other result. */
    self.derivative_room = self.capacity - kg_fewer(values, self.capacity / 4);
    self.count = 0;
    kg_row *rows = self.rows = KG_NEW(arena, kg_row, self.capacity);

    const kg_mark mark = kg_arena_mark(arena);
    if (in_order)
        add_in_order(arena, &self, count, trials, selection);
    for (size_t i = 0; !in_order && i < count; i++)
        add_trial(&self, trials[i], true);
    self.count = kg_fewer(self.count, self.capacity);
    kg_arena_release(arena, mark);

    kg_member *members = KG_NEW(arena, kg_member, self.member_count);
    for (size_t member = 0; member < self.member_count; member++)
        members[member] =
            kg_member_of(kg_output_of(problem, outputs[member]), member, self.count, rows);
    const kg_dataset data = {
        .space = &problem->space,
        .settings = &kg_output_of(problem, outputs[0])->model,
        .member_count = self.member_count,
        .members = members,
        .row_count = self.count,
        .rows = rows,
    };
    if (signs && evidence->failed_count && evidence->completed_count)
        kg_signs_to_results(arena, &data, rows);
    return data;
}
