#include "core/surrogate/suspects.h"

#include "core/gp/holdout.h"
#include "core/math/vector.h"

enum { FEWEST_RESULTS = 8, RESULTS_PER_SUSPECT = 8, MOST_SUSPECTS = 64 };
/* In deviations: how far a suspect lies past the largest that chance gives. */
static const double SUSPICION = 0.8;
/* A result is ignored if the mean misses it by this share of the range, and by this many times the
 * root of the mean square of the others' misses. */
static const double IGNORED_MISS = 0.25;
static const double IGNORED_RATIO = 4;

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
    fit->diagonal[row] = 0;
    fit->misfit -= kg_square(surprise);
    fit->removed.columns++;
}

/* A result less the posterior mean there. */
static double residual_of(const kg_gp *gp, size_t row)
{
    return kg_gp_fitted_noise(gp, row) * gp->alpha[row];
}

/* A warp can squeeze the most extreme result, until the noise that it takes seems unremarkable. */
static size_t ignored_row(const kg_gp *gp, kg_values values)
{
    size_t worst = values.rows[0];
    double squares = 0;
    for (size_t i = 0; i < values.count; i++) {
        const double residual = residual_of(gp, values.rows[i]);
        worst = fabs(residual) > fabs(residual_of(gp, worst)) ? values.rows[i] : worst;
        squares += kg_square(residual);
    }
    const double most = fabs(residual_of(gp, worst));
    const double others = sqrt(fmax(squares - kg_square(most), 0) / (double)(values.count - 1));
    return most > IGNORED_MISS && most > IGNORED_RATIO * others ? worst : SIZE_MAX;
}

/* The row whose removal lowers the misfit most, or SIZE_MAX if none is missed by much. */
static size_t worst_row(const remainder_fit *fit, kg_values values)
{
    size_t worst = SIZE_MAX;
    double most = 0;
    for (size_t i = 0; i < values.count; i++) {
        const size_t row = values.rows[i];
        const double miss = fit->diagonal[row] > 0 ? fit->alpha[row] / fit->diagonal[row] : 0;
        if (fabs(miss) > KG_LEAST_MISS && miss * fit->alpha[row] > most) {
            most = miss * fit->alpha[row];
            worst = row;
        }
    }
    return worst;
}

/* Rosner's generalized ESD test: outliers mask one another, so the worst rows are taken out in
 * turn, and all up to the last that stood out are suspects. */
kg_suspects kg_find_suspects(kg_arena *arena, const kg_gp *gp)
{
    kg_suspects suspects = {0, KG_NEW(arena, kg_suspect, MOST_SUSPECTS)};
    const kg_values values = kg_values_of(arena, gp->data);
    if (values.count < FEWEST_RESULTS)
        return suspects;
    const kg_mark mark = kg_arena_mark(arena);
    const size_t count = gp->count;
    const size_t most = kg_fewer(1 + values.count / RESULTS_PER_SUSPECT, MOST_SUSPECTS);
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
    const double limit = kg_square(sqrt(2 * log((double)values.count)) + SUSPICION);
    const size_t ignored = ignored_row(gp, values);
    size_t row = ignored != SIZE_MAX ? ignored : worst_row(&fit, values);
    for (size_t taken = 1; taken <= most && row != SIZE_MAX; taken++) {
        const double before = fit.misfit;
        suspects.all[taken - 1] = (kg_suspect){row, fit.alpha[row] / fit.diagonal[row],
                                               fabs(residual_of(gp, row)) > KG_LEAST_MISS};
        take_out(&fit, row);
        if (row == ignored || (before - fit.misfit) * (double)(count - taken) > limit * fit.misfit)
            suspects.count = taken;
        row = worst_row(&fit, values);
    }
    kg_arena_release(arena, mark);
    return suspects;
}
