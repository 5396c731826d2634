#include "core/surrogate/signs.h"

#include "core/gp/fit.h"
#include "core/math/normal.h"
#include "core/math/vector.h"

enum { SWEEPS = 12 };
/* All sites move at once, so each goes only part of the way. */
static const double DAMPING = 0.5;
/* Of the kernel's variance: the blur of the boundary, and the vaguest that a site may be. */
static const double BLUR = 1e-5;
static const double VAGUEST = 1e5;
/* The log weight of the linear trend. Most boundaries are nearly flat. */
static const double FLATNESS = 1;

typedef struct {
    kg_matrix gram, inverse;
    double *results, *variances, *alpha;
} sites;

static bool fill_gram(kg_arena *arena, const kg_dataset *data, kg_matrix gram)
{
    kg_gp *gp = kg_gp_create(arena, data, &(kg_form){KG_MATERN52, .trend = KG_TREND_LINEAR}, 0);
    double *theta = kg_doubles(arena, gp->layout.count);
    kg_fill(gp->layout.count, NAN, theta);
    theta[gp->layout.trend + KG_TERM_LINEAR] = FLATNESS;
    if (!kg_gp_apply(arena, gp, theta))
        return false;
    kg_gp_gram(gp, gram);
    return true;
}

/* others is what all the other sites say of the function here. */
static void match_moments(const sites *self, size_t row, double sign, kg_moments others)
{
    const kg_moments blurred = {sign * others.mean, sqrt(kg_square(others.sd) + BLUR)};
    const kg_moments site = kg_equivalent_result(blurred, 0, INFINITY);
    const double variance = fmin(kg_square(site.sd) + BLUR, VAGUEST), result = sign * site.mean;

    const double kept = (1 - DAMPING) / self->variances[row], added = DAMPING / variance;
    self->variances[row] = 1 / (kept + added);
    self->results[row] = (kept * self->results[row] + added * result) / (kept + added);
}

static bool sweep(const sites *self, const kg_row *signs)
{
    const size_t count = self->gram.rows;
    for (size_t r = 0; r < count; r++) {
        kg_copy(count - r, kg_column_of(self->gram, r) + r, kg_column_of(self->inverse, r) + r);
        kg_column_of(self->inverse, r)[r] += self->variances[r];
    }
    if (!kg_cholesky(self->inverse))
        return false;
    kg_copy(count, self->results, self->alpha);
    kg_solve_lower(self->inverse, self->alpha);
    kg_solve_upper(self->inverse, self->alpha);
    kg_cholesky_inverse(self->inverse);
    for (size_t r = 0; r < count; r++) {
        const double spread = 1 / kg_column_of(self->inverse, r)[r];
        const kg_moments others = {self->results[r] - self->alpha[r] * spread,
                                   sqrt(fmax(spread - self->variances[r], 0))};
        match_moments(self, r, signs[r].result, others);
    }
    return true;
}

void kg_signs_to_results(kg_arena *arena, const kg_dataset *data, kg_row *rows)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t count = data->row_count;
    const sites self = {
        .gram = {count, count, count, kg_doubles(arena, count * count)},
        .inverse = {count, count, count, kg_doubles(arena, count * count)},
        .results = kg_doubles(arena, count),
        .variances = kg_doubles(arena, count),
        .alpha = kg_doubles(arena, count),
    };
    for (size_t r = 0; r < count; r++) {
        self.results[r] = rows[r].result;
        self.variances[r] = 1;
    }
    bool going = fill_gram(arena, data, self.gram);
    for (size_t i = 0; going && i < SWEEPS; i++)
        going = sweep(&self, rows);
    for (size_t r = 0; r < count; r++) {
        rows[r].result = self.results[r];
        rows[r].variance = self.variances[r];
    }
    kg_arena_release(arena, mark);
}
