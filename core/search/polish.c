#include "core/search/polish.h"

#include "core/math/minimize.h"
#include "core/math/rank.h"
#include "core/math/vector.h"

/* SLSQP's work grows as the cube of this. Past it, the variables that matter most move. */
enum { MOST_CONSTRAINED_VARIABLES = 40 };

enum { MOST_EVALUATIONS = 40, PATIENCE = 4 };

typedef struct {
    const kg_merit *merit;
    const kg_climb *climb;
    size_t count, *variables;      /* those that move */
    size_t linear_count, *linears; /* the constraints that any of them is in */
    double *point, *gradients;
} ascent;

static void place(const ascent *self, const double *x)
{
    for (size_t i = 0; i < self->count; i++)
        self->point[self->variables[i]] = x[i];
}

static void gather(const ascent *self, double factor, const double *by_variable, double *moving)
{
    for (size_t i = 0; i < self->count; i++)
        moving[i] = factor * by_variable[self->variables[i]];
}

static double negative_merit(void *context, const double *x, double *gradient)
{
    const ascent *self = context;

    place(self, x);
    const double score = kg_merit_at(self->merit, self->point, self->gradients);
    gather(self, -1, self->gradients, gradient);
    return -score;
}

/* As kg_merit_constraints. */
static size_t linear_constraints(const ascent *self, bool equalities, double *values,
                                 double *gradients)
{
    const size_t dimension = self->merit->dimension;
    size_t count = 0;
    for (size_t i = 0; i < 2 * self->linear_count; i++) {
        const kg_linear *linear = &self->climb->space->linears[self->linears[i / 2]];
        const bool lower = i % 2;
        const double bound = lower ? linear->lower : linear->upper, sign = lower ? -1 : 1;
        if (equalities != (linear->lower == linear->upper) || isinf(bound) || (equalities && lower))
            continue;
        if (values) {
            double *gradient = gradients + count * dimension;
            const double sum = kg_region_linear_sum(self->climb->region, self->linears[i / 2],
                                                    self->point, gradient);
            values[count] = sign * (sum - bound);
            for (size_t v = 0; v < dimension; v++)
                gradient[v] *= sign;
        }
        count++;
    }
    return count;
}

static size_t constraints_of_kind(const ascent *self, bool equalities, size_t first, double *values)
{
    const size_t dimension = self->merit->dimension;
    if (!values)
        return kg_merit_constraints(self->merit, equalities, NULL, NULL, NULL) +
               linear_constraints(self, equalities, NULL, NULL);
    size_t end = first + kg_merit_constraints(self->merit, equalities, self->point, values + first,
                                              self->gradients + first * dimension);
    end += linear_constraints(self, equalities, values + end, self->gradients + end * dimension);
    return end - first;
}

static void constraints(void *context, const double *x, double *values, double *gradients)
{
    const ascent *self = context;
    place(self, x);
    size_t count = constraints_of_kind(self, true, 0, values);
    count += constraints_of_kind(self, false, count, values);
    for (size_t c = 0; c < count; c++)
        gather(self, 1, self->gradients + c * self->merit->dimension, gradients + c * self->count);
}

static void find_linears(ascent *self)
{
    const kg_space *space = self->climb->space;
    self->linear_count = 0;
    for (size_t l = 0; l < space->linear_count; l++) {
        bool involved = false;
        for (size_t i = 0; i < self->count; i++)
            involved |= space->linears[l].weights[self->variables[i]] != 0;
        if (involved)
            self->linears[self->linear_count++] = l;
    }
}

static void keep_steepest(kg_arena *arena, ascent *self)
{
    double *gradient = kg_doubles(arena, self->merit->dimension);
    double *keys = kg_doubles(arena, self->count);
    (void)kg_merit_at(self->merit, self->point, gradient);
    for (size_t i = 0; i < self->count; i++) {
        const size_t v = self->variables[i];
        const double *bound = gradient[v] > 0 ? self->climb->upper : self->climb->lower;
        keys[i] = isfinite(gradient[v]) ? -gradient[v] * (bound[v] - self->point[v]) : 0;
    }
    size_t *kept = kg_smallest(arena, self->count, keys, MOST_CONSTRAINED_VARIABLES);
    self->count = MOST_CONSTRAINED_VARIABLES;
    for (size_t i = 0; i < self->count; i++)
        kept[i] = self->variables[kept[i]];
    self->variables = kept;
}

double kg_polish(kg_arena *arena, const kg_merit *merit, const kg_climb *climb, double *point)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t dimension = merit->dimension;
    ascent self = {
        .merit = merit,
        .climb = climb,
        .variables = KG_NEW(arena, size_t, dimension),
        .linears = KG_NEW(arena, size_t, climb->space->linear_count),
        .point = point,
    };
    for (size_t v = 0; v < dimension; v++)
        if (climb->moving[v])
            self.variables[self.count++] = v;
    const bool constrained =
        climb->space->linear_count || (merit->hard_limits && merit->limit_count);
    if (constrained && self.count > MOST_CONSTRAINED_VARIABLES)
        keep_steepest(arena, &self);
    find_linears(&self);

    const size_t equality_count = constraints_of_kind(&self, true, 0, NULL);
    const size_t constraint_count = equality_count + constraints_of_kind(&self, false, 0, NULL);
    self.gradients = kg_doubles(arena, (constraint_count + 1) * dimension);
    double *x = kg_doubles(arena, self.count);
    double *lower = kg_doubles(arena, self.count), *upper = kg_doubles(arena, self.count);
    gather(&self, 1, point, x);
    gather(&self, 1, climb->lower, lower);
    gather(&self, 1, climb->upper, upper);
    const kg_minimization problem = {
        .dimension = self.count,
        .lower = lower,
        .upper = upper,
        .context = &self,
        .objective = negative_merit,
        .evaluations = MOST_EVALUATIONS,
        /* A mean is wanted to many digits, and a log score to few. */
        .tolerance = merit->criterion || merit->front ? 1e-3 : 1e-10,
        .first_step = climb->first_step,
        .patience = constraint_count || !isfinite(climb->to_beat) ? 0 : PATIENCE,
        .bar = -climb->to_beat,
        .constraints = constraints,
        .constraint_count = constraint_count,
        .equality_count = equality_count,
    };
    const double score = -kg_minimize(arena, &problem, x);
    place(&self, x);
    kg_arena_release(arena, mark);
    return score;
}
