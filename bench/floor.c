/* The two inner loops of an ask, beside what BLAS and LAPACK alone would take.
 *
 *   OPENBLAS_NUM_THREADS=1 build/bench/floor [POINTS [VARIABLES]] */
#include "core/gp/fit.h"
#include "core/gp/likelihood.h"
#include "core/gp/posterior.h"
#include "core/math/random.h"
#include "core/math/vector.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { REPEATS = 40, QUERIES = 2048 };

typedef struct {
    kg_gp *gp;
    kg_gradient_pass pass;
    kg_posterior *posterior;
    double *theta, *gradient, *queries;
    kg_moments *moments;
    kg_matrix gram, work, product;
} bench;

static void likelihood(bench *self)
{
    (void)kg_gp_condition(self->gp, self->theta);
    kg_likelihood_gradient(&self->pass, self->gradient);
}

static void factorize_and_invert(bench *self)
{
    kg_copy(self->gram.stride * self->gram.columns, self->gram.at, self->work.at);
    (void)kg_cholesky(self->work);
    kg_cholesky_inverse(self->work);
}

static void predict(bench *self)
{
    kg_posterior_batch(self->posterior, 0, QUERIES, self->queries, self->moments);
}

static void multiply(bench *self)
{
    kg_add_matrix_product(self->gram, self->gram, self->product);
}

static double least_seconds(void (*work)(bench *), bench *self)
{
    double least = INFINITY;
    for (size_t i = 0; i < REPEATS; i++) {
        const clock_t start = clock();
        work(self);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

static double *uniform(kg_arena *arena, kg_random *random, size_t count)
{
    double *numbers = kg_doubles(arena, count);
    for (size_t i = 0; i < count; i++)
        numbers[i] = kg_random_uniform(random);
    return numbers;
}

static void measure(kg_arena *arena, const kg_dataset *data, kg_trend_kind trend, const char *label)
{
    const size_t count = data->row_count;
    kg_random random = kg_random_stream(0, "queries", 0);
    kg_gp *gp = kg_gp_create(arena, data, &(kg_form){KG_MATERN52, .trend = trend}, 0);
    bench self = {
        .gp = gp,
        .pass = kg_gradient_pass_create(arena, gp),
        .posterior = kg_posterior_create(arena, gp),
        .theta = kg_doubles(arena, gp->layout.count),
        .gradient = kg_doubles(arena, gp->layout.count),
        .queries = uniform(arena, &random, QUERIES * data->space->count),
        .moments = KG_NEW(arena, kg_moments, QUERIES),
        .gram = {count, count, count, kg_zeros(arena, count * count)},
        .work = {count, count, count, kg_zeros(arena, count * count)},
        .product = {count, count, count, kg_zeros(arena, count * count)},
    };
    kg_fill(gp->layout.count, NAN, self.theta);
    (void)kg_gp_apply(arena, gp, self.theta);
    kg_copy(gp->layout.count, gp->theta, self.theta);
    kg_gp_gram(gp, self.gram);

    /* Prediction is credited with its matrix products only: the solve, and the trend's. */
    const double n = (double)count, flops = n * (n + 2 * (double)gp->basis.columns);
    const double rate = flops * QUERIES / least_seconds(predict, &self);
    const double peak = 2 * n * n * n / least_seconds(multiply, &self);
    const double ours = least_seconds(likelihood, &self);
    const double least = least_seconds(factorize_and_invert, &self);
    printf("%-16s likelihood and gradient %.0f us, %.2fx dpotrf + dpotri; "
           "prediction %.1f Gflop/s, %.2f of dgemm\n",
           label, 1e6 * ours, ours / least, rate / 1e9, rate / peak);
}

int main(int argc, char **argv)
{
    const size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 300;
    const size_t dimension = argc > 2 ? strtoul(argv[2], NULL, 10) : 10;
    kg_arena arena = {0};
    kg_random random = kg_random_stream(0, "points", 0);
    kg_variable *variables = KG_NEW(&arena, kg_variable, dimension);
    for (size_t v = 0; v < dimension; v++)
        variables[v] = (kg_variable){KG_FLOAT, .min = 0, .max = 1};
    kg_row *rows = KG_NEW(&arena, kg_row, count);
    for (size_t r = 0; r < count; r++)
        rows[r] = (kg_row){uniform(&arena, &random, dimension), 0, KG_VALUE,
                           .result = kg_random_uniform(&random), .variance = NAN};
    const kg_dataset data = {&(kg_space){.count = dimension, .variables = variables},
                             &(kg_model_settings){0},
                             1,
                             &(kg_member){.high = 1},
                             count,
                             rows};

    printf("%zu points, %zu variables, %s\n", count, dimension, openblas_get_config());
    measure(&arena, &data, KG_TREND_QUADRATIC, "default trend");
    measure(&arena, &data, KG_TREND_CONSTANT, "constant mean");
    kg_arena_clear(&arena);
    return EXIT_SUCCESS;
}
