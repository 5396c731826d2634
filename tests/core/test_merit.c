#include "core/math/vector.h"
#include "core/search/merit.h"
#include "tests/check_main.h"
#include "tests/core/sample.h"

/* Truncation is about STEP squared, and rounding about 1e-13 / STEP. */
static const double STEP = 1e-5, TOLERANCE = 1e-5;

static kg_target target_on(unsigned features, double sign, double lower, double upper)
{
    const kg_gp *gp = sample_gp(features, KG_MATERN52, KG_WARP_NONE, 0);
    const kg_choice choice = {gp->form, .parameter_count = gp->layout.count, .theta = gp->theta};
    kg_surrogate *surrogate = kg_surrogate_create(arena, gp->data, &choice, 0, false);
    return (kg_target){0, surrogate, sign, lower, upper, .strictness = 1};
}

static void check_gradient(kg_merit *merit)
{
    kg_random random = kg_random_stream(0, "merit", 0);
    merit->space = sample_gp(0, KG_MATERN52, KG_WARP_NONE, 0)->data->space;
    merit->dimension = SAMPLE_VARIABLES;
    merit->doubt = 0.8;
    merit->noise = 0.05;
    merit->edge_discount = 0.7;
    kg_merit_prepare(arena, merit);
    for (size_t v = 0; v < 4 * (size_t)SAMPLE_ORDERED; v++) {
        double points[2][SAMPLE_VARIABLES], gradient[SAMPLE_VARIABLES], scores[2];
        sample_point(&random, points[0]);
        const double score = kg_merit_at(merit, points[0], gradient);
        kg_copy(SAMPLE_VARIABLES, points[0], points[1]);
        points[0][v % SAMPLE_ORDERED] += STEP;
        points[1][v % SAMPLE_ORDERED] -= STEP;
        kg_merit_batch(arena, merit, 2, points[0], scores);
        const double slope = (scores[0] - scores[1]) / (2 * STEP);
        ck_assert_double_eq_tol(score, (scores[0] + scores[1]) / 2, TOLERANCE);
        ck_assert_double_eq_tol(gradient[v % SAMPLE_ORDERED], slope, TOLERANCE * (1 + fabs(slope)));
    }
}

START_TEST(each_criterion_has_the_gradient_of_its_score)
{
    const kg_target goal = target_on(0, _i % 2 ? 1 : -1, 0, 0);
    const kg_target limits[] = {target_on(WITH_SHEAR, 0, -INFINITY, 0.1),
                                target_on(WITH_DERIVATIVES, 0, -0.1, 0.05)};
    check_gradient(&(kg_merit){.goal_count = 1,
                               .goals = &goal,
                               .limit_count = 2,
                               .limits = limits,
                               .criterion = kg_criterion_of((kg_acquisition_kind)_i),
                               .aim = {-0.3, 2, 30}});
}
END_TEST

static double straight(const void *context, double value)
{
    (void)context;
    return value;
}

static double curved(const void *context, double value)
{
    (void)context;
    return exp(value);
}

START_TEST(the_hypervolume_merit_has_the_gradient_of_its_score)
{
    const kg_target goals[] = {target_on(0, 1, 0, 0), target_on(WITH_SHEAR, -1, 0, 0)};
    const double results[] = {-0.4, 0.3, 0, 0, 0.2, -0.5};
    const kg_ruler rulers[] = {{-0.7, 0.6, curved, NULL}, {-0.5, 0.25, straight, NULL}};
    check_gradient(&(kg_merit){
        .goal_count = 2, .goals = goals, .front = kg_front_create(arena, 2, 3, results, rulers)});
}
END_TEST

enum { GRID = 6, RESULTS = 12, MOST_OBJECTIVES = 4 };

static bool covers(size_t objectives, const double *result, const double *corner)
{
    for (size_t o = 0; o < objectives; o++)
        if (result[o] > corner[o])
            return false;
    return true;
}

/* Results lie on a grid, so volume is a count of cells. */
static double cells_covered(size_t objectives, size_t count, const double *results)
{
    double cells = 0;
    for (size_t cell = 0; cell < (size_t)pow(GRID, (double)objectives); cell++) {
        double corner[MOST_OBJECTIVES];
        for (size_t o = 0, rest = cell; o < objectives; o++, rest /= GRID)
            corner[o] = (double)(rest % GRID);
        bool covered = false;
        for (size_t i = 0; i < count; i++)
            covered |= covers(objectives, results + i * objectives, corner);
        cells += covered;
    }
    return cells;
}

static double *grid_results(int seed, size_t objectives)
{
    kg_random random = kg_random_stream((uint64_t)seed, "grid", 0);
    double *results = kg_doubles(arena, RESULTS * objectives);
    for (size_t i = 0; i < RESULTS * objectives; i++)
        results[i] = (double)kg_random_below(&random, GRID);
    return results;
}

START_TEST(a_certain_result_gains_the_cells_that_only_it_covers)
{
    const size_t objectives = 2 + (size_t)_i % 3;
    const double *results = grid_results(_i, objectives);
    const kg_ruler ruler = {-1, GRID, straight, NULL}, rulers[] = {ruler, ruler, ruler, ruler};
    for (size_t count = 0; count < RESULTS; count++) {
        kg_moments next[MOST_OBJECTIVES];
        kg_score slopes[MOST_OBJECTIVES];
        for (size_t o = 0; o < objectives; o++)
            next[o] = (kg_moments){results[count * objectives + o], 1e-9};
        kg_front *front = kg_front_create(arena, objectives, count, results, rulers);
        ck_assert_double_eq_tol(exp(kg_front_log_gain(front, next, slopes)),
                                cells_covered(objectives, count + 1, results) -
                                    cells_covered(objectives, count, results),
                                1e-5);
    }
}
END_TEST

START_TEST(a_gain_is_measured_on_the_rulers_and_ends_at_their_floors)
{
    const double results[] = {0, 2, 1, 1, 2, 0};
    const kg_ruler rulers[] = {{-1, 3, curved, NULL}, {0, 3, straight, NULL}};
    kg_front *front = kg_front_create(arena, 2, 3, results, rulers);
    kg_score slopes[2];
    const kg_moments within[] = {{0, 1e-9}, {1, 1e-9}}, beyond[] = {{-5, 1e-9}, {2, 1e-9}};
    ck_assert_double_eq_tol(exp(kg_front_log_gain(front, within, slopes)), M_E - 1, TOLERANCE);
    ck_assert_double_eq_tol(exp(kg_front_log_gain(front, beyond, slopes)), 1 - 1 / M_E, TOLERANCE);
    const kg_moments under_the_floor[] = {{2.5, 1e-9}, {-4, 1e-9}};
    ck_assert_double_eq(exp(kg_front_log_gain(front, under_the_floor, slopes)), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    int criteria = 0;
    while (kg_acquisition_names[criteria])
        criteria++;
    tcase_add_loop_test(tests, each_criterion_has_the_gradient_of_its_score, 1, criteria);
    tcase_add_test(tests, the_hypervolume_merit_has_the_gradient_of_its_score);
    tcase_add_loop_test(tests, a_certain_result_gains_the_cells_that_only_it_covers, 0, 12);
    tcase_add_test(tests, a_gain_is_measured_on_the_rulers_and_ends_at_their_floors);
}
