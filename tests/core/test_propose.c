/* Properties of every ask, over random problems and the nastiest data. */
#include "core/math/vector.h"
#include "core/search/propose.h"
#include "tests/check_main.h"

#include <string.h>

enum { MOST_VARIABLES = 6, MOST_OUTPUTS = 4, ROUNDS = 9, MOST_PER_ASK = 3 };

typedef enum {
    SMOOTH,
    CONSTANT,
    HUGE_SCALE,
    TINY_SCALE,
    OFFSET,
    OUTLIERS,
    STEPS,
    NOISE,
    DATA_KINDS
} data_kind;

typedef struct {
    kg_random random;
    kg_problem problem;
    data_kind kinds[MOST_OUTPUTS];
    bool gradients;
    kg_trial trials[2 * ROUNDS * MOST_PER_ASK];
    kg_history history;
    kg_state state;
} study;

static size_t pick(study *self, size_t count)
{
    return kg_random_below(&self->random, count);
}

/* Mostly the default, and otherwise any of the named kinds. */
static unsigned pick_kind(study *self, const char *const *names)
{
    size_t count = 0;
    while (names[count])
        count++;
    return pick(self, 3) ? 0 : (unsigned)pick(self, count);
}

static void draw_space(study *self)
{
    static const double costs[] = {1, 4, 20}, first_level[] = {0};
    static const kg_match on_first_level = {1, 1, first_level};
    static const kg_variable kinds[] = {
        {KG_FLOAT, .min = 1e-19, .max = 1e-14, .log = true},
        {KG_FLOAT, .min = -1e300, .max = 1e300},
        {KG_FLOAT, .min = 0.8, .max = 1, .step = 0.05},
        {KG_INT, .min = 1, .max = 1000},
        {KG_ORDINAL, .level_count = 4},
        {KG_CATEGORICAL, .level_count = 100},
        {KG_FLOAT, .min = 2, .max = 3, .when = {1, &on_first_level}},
    };
    kg_variable *variables = KG_NEW(arena, kg_variable, MOST_VARIABLES);
    variables[0] = (kg_variable){KG_FLOAT, .min = 0, .max = 1};
    variables[1] = (kg_variable){KG_CATEGORICAL, .level_count = 3};
    variables[2] = (kg_variable){KG_INT, .min = 0, .max = 5};
    for (size_t v = 3; v < MOST_VARIABLES; v++)
        variables[v] = kinds[pick(self, COUNT_OF(kinds))];
    if (!pick(self, 3))
        variables[3] = (kg_variable){KG_ORDINAL, .level_count = 3, .costs = costs, .target = 2};

    static const double weights[MOST_VARIABLES] = {4, 0, 1}, three[] = {3};
    static const kg_linear linears[] = {{weights, -INFINITY, 5}, {weights, 4.5, 4.5}};
    static const kg_match excluded[] = {{1, 1, first_level}, {2, 1, three}};
    static const kg_condition exclusion = {2, excluded};
    kg_space *space = &self->problem.space;
    *space = (kg_space){1 + pick(self, MOST_VARIABLES), variables, 0,
                        &linears[pick(self, 2)],        0,         &exclusion};
    space->linear_count = space->count >= 3 && pick(self, 2);
    space->exclusion_count = space->count >= 3 && pick(self, 2);
}

static void draw_outputs(study *self)
{
    kg_output *outputs = KG_NEW(arena, kg_output, MOST_OUTPUTS);
    for (size_t o = 0; o < MOST_OUTPUTS; o++) {
        const kg_role role = (kg_role)pick(self, o ? KG_MODELLED + 1 : KG_MAXIMIZE + 1);
        outputs[o] = (kg_output){"y",
                                 role,
                                 role == KG_EQUALITY ? 0.49 : -INFINITY,
                                 0.51,
                                 {.kernel = pick_kind(self, kg_kernel_names),
                                  .mean = pick_kind(self, kg_mean_names),
                                  .categorical = pick_kind(self, kg_categorical_names),
                                  .ard = pick(self, 5) ? KG_AUTO : KG_NO,
                                  .experts = pick(self, 12) ? 0 : 2,
                                  .group = !pick(self, 4)}};
        self->kinds[o] = (data_kind)pick(self, DATA_KINDS);
    }
    self->problem.outputs = outputs + !pick(self, 6);
    self->problem.output_count = 1 + pick(self, MOST_OUTPUTS - 1);
    self->problem.search = (kg_search_settings){
        .acquisition = pick_kind(self, kg_acquisition_names),
        .constraint_rule = pick_kind(self, kg_rule_names),
        .phase = pick_kind(self, kg_phase_names),
        .initial_design = pick_kind(self, kg_design_names),
    };
}

static study *draw_study(int seed)
{
    study *self = KG_NEW(arena, study, 1);
    self->random = kg_random_stream((uint64_t)seed, "study", 0);
    self->history.trials = self->trials;
    self->gradients = !pick(self, 5);
    draw_space(self);
    kg_error error;
    do
        draw_outputs(self);
    while (kg_problem_check(&self->problem, &error) != KG_OK);
    return self;
}

static double measure(study *self, size_t output, const double *point)
{
    const double smooth = sin(5 * point[0] + (double)output);
    const double values[DATA_KINDS] = {
        [SMOOTH] = smooth,
        [HUGE_SCALE] = 1.7e308 * smooth,
        [TINY_SCALE] = 1e-310 * smooth,
        [OFFSET] = 1e15 + smooth,
        [OUTLIERS] = pick(self, 6) ? smooth : 1e30,
        [STEPS] = round(smooth),
        [NOISE] = kg_random_normal(&self->random),
    };
    return pick(self, 20) ? values[self->kinds[output]] : NAN;
}

static void tell(study *self, const double *point)
{
    static const kg_outcome others[] = {KG_FAILED, KG_PENDING, KG_ABANDONED};
    const size_t outputs = self->problem.output_count, variables = self->problem.space.count;
    double *results = kg_doubles(arena, outputs),
           *gradients = kg_doubles(arena, outputs * variables);
    for (size_t o = 0; o < outputs; o++)
        results[o] = measure(self, o, point);
    for (size_t i = 0; i < outputs * variables; i++)
        gradients[i] = pick(self, 2) ? kg_random_normal(&self->random) : NAN;
    self->trials[self->history.count++] = (kg_trial){
        .outcome = pick(self, 5) ? KG_COMPLETED : others[pick(self, COUNT_OF(others))],
        .point = point,
        .results = results,
        .gradients = self->gradients ? gradients : NULL,
    };
}

static void run_backwards(void *self, size_t count, void (*job)(void *, size_t), void *context)
{
    (void)self;
    while (count--)
        job(context, count);
}

/* The ask gets no more memory than it said it would need. */
static kg_proposal ask(study *self, size_t count, kg_executor executor)
{
    const kg_request request = {.count = count, .state = self->state};
    kg_arena own = {.limit = kg_propose_bytes(&self->problem, &self->history, &request)};
    kg_proposal proposal;
    kg_error error = {""};
    const kg_status status = kg_propose(&(kg_resources){&own, executor}, &self->problem,
                                        &self->history, &request, &proposal, &error);
    kg_arena_adopt(arena, &own);
    ck_assert_msg(status == KG_OK, "%s", error.message);
    ck_assert_uint_eq(proposal.count, count);
    return proposal;
}

static void check_point(const kg_space *space, const double *point)
{
    for (size_t v = 0; v < space->count; v++) {
        const kg_variable *variable = &space->variables[v];
        const double last =
            variable->level_count ? (double)variable->level_count - 1 : variable->max;
        if (variable->when.count && point[1] != 0) {
            ck_assert_double_nan(point[v]);
            continue;
        }
        ck_assert(point[v] >= variable->min && point[v] <= last);
        ck_assert(variable->type == KG_FLOAT || point[v] == round(point[v]));
    }
    if (space->linear_count) {
        const double sum = 4 * point[0] + point[2];
        ck_assert(sum >= space->linears->lower - 1e-9 && sum <= space->linears->upper + 1e-9);
    }
    ck_assert(!space->exclusion_count || point[1] != 0 || point[2] != 3);
}

START_TEST(asks_are_valid_and_the_same_on_any_threads)
{
    study *self = draw_study(_i);
    const size_t size = self->problem.space.count * sizeof(double);
    for (size_t round = 0; round < ROUNDS; round++) {
        /* An equality and an int can leave as few as a dozen points. */
        const size_t count = self->problem.space.linear_count ? 1 : 1 + pick(self, MOST_PER_ASK);
        const kg_proposal proposal = ask(self, count, (kg_executor){0});
        const kg_proposal again = ask(self, count, (kg_executor){.run = run_backwards});
        self->state = proposal.state;
        for (size_t i = 0; i < count; i++) {
            const double *point = proposal.suggestions[i].point;
            check_point(&self->problem.space, point);
            ck_assert_mem_eq(point, again.suggestions[i].point, size);
            tell(self, point);
            if (!pick(self, 8))
                tell(self, point);
        }
    }
}
END_TEST

START_TEST(damaged_state_is_dropped)
{
    study *self = draw_study(_i);
    for (size_t round = 0; round < ROUNDS; round++) {
        const kg_proposal proposal = ask(self, 1, (kg_executor){0});
        self->state = proposal.state;
        tell(self, proposal.suggestions[0].point);
    }
    const kg_state whole = self->state;
    self->state = (kg_state){0};
    const double *cold = ask(self, 1, (kg_executor){0}).suggestions[0].point;

    unsigned char *bytes = KG_NEW(arena, unsigned char, whole.size + 1);
    if (whole.size)
        memcpy(bytes, whole.bytes, whole.size);
    bytes[pick(self, whole.size)] ^= 1;
    self->state = (kg_state){bytes, whole.size - (size_t)_i % 2 * pick(self, whole.size)};
    ck_assert_mem_eq(ask(self, 1, (kg_executor){0}).suggestions[0].point, cold,
                     self->problem.space.count * sizeof(double));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, asks_are_valid_and_the_same_on_any_threads, 0, 100);
    tcase_add_loop_test(tests, damaged_state_is_dropped, 0, 10);
}
