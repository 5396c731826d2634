#include "core/math/minimize.h"

#include "core/math/linear.h"
#include "core/math/vector.h"

#include <nlopt.h>

enum { REMEMBERED_STEPS = 10, PACE_WINDOW = 3 };
static const double CONSTRAINT_TOLERANCE = 1e-9;

/* Both methods take the gradient itself as their first step. So NLopt sees the variables
 * (x - start) / scale, with a scale that makes this step as long as the caller expects. */
typedef struct {
    const kg_minimization *problem;
    const double *start;
    double scale;
    double *x, value, *gradient; /* the latest evaluation */
    double *best_x, best_value;
    nlopt_opt solver;
    size_t evaluations;
    double recent[PACE_WINDOW]; /* the best values, as a ring */
    bool constraints_known;
    double *limits, *limit_gradients;
} run;

static bool hopeless(run *self)
{
    const kg_minimization *problem = self->problem;
    double *earlier = &self->recent[self->evaluations++ % PACE_WINDOW];
    const double pace = (*earlier - self->best_value) / PACE_WINDOW;
    *earlier = self->best_value;
    const double left = (double)problem->evaluations - (double)self->evaluations;
    return problem->patience && self->evaluations > kg_more(problem->patience, PACE_WINDOW) &&
           self->best_value - pace * left / 2 > problem->bar;
}

static void evaluate(run *self)
{
    const kg_minimization *problem = self->problem;
    const size_t dimension = problem->dimension;
    self->value = problem->objective(problem->context, self->x, self->gradient);
    self->constraints_known = false;
    if (!isfinite(self->value) || !isfinite(kg_dot(dimension, self->gradient, self->gradient))) {
        self->value = INFINITY;
        kg_fill(dimension, 0, self->gradient);
    } else if (self->value < self->best_value) {
        self->best_value = self->value;
        kg_copy(dimension, self->x, self->best_x);
    }
    if (hopeless(self))
        nlopt_force_stop(self->solver);
}

static void move_to(run *self, const double *scaled)
{
    const kg_minimization *problem = self->problem;
    bool moved = false;
    for (size_t i = 0; i < problem->dimension; i++) {
        const double step = isnan(scaled[i]) ? 0 : self->scale * scaled[i];
        const double x = kg_clamp(self->start[i] + step, problem->lower[i], problem->upper[i]);
        moved |= x != self->x[i];
        self->x[i] = x;
    }
    if (moved)
        evaluate(self);
}

static double objective(unsigned dimension, const double *scaled, double *gradient, void *context)
{
    run *self = context;
    move_to(self, scaled);
    for (size_t i = 0; gradient && i < dimension; i++)
        gradient[i] = self->scale * self->gradient[i];
    return self->value;
}

static void report_limits(run *self, const double *scaled, size_t first, size_t count,
                          double *values, double *gradients)
{
    const kg_minimization *problem = self->problem;
    move_to(self, scaled);
    if (!self->constraints_known)
        problem->constraints(problem->context, self->x, self->limits, self->limit_gradients);
    self->constraints_known = true;
    kg_copy(count, self->limits + first, values);
    for (size_t i = 0; gradients && i < count * problem->dimension; i++)
        gradients[i] = self->scale * self->limit_gradients[first * problem->dimension + i];
}

static void equalities(unsigned count, double *values, unsigned dimension, const double *scaled,
                       double *gradients, void *context)
{
    (void)dimension;
    report_limits(context, scaled, 0, count, values, gradients);
}

static void inequalities(unsigned count, double *values, unsigned dimension, const double *scaled,
                         double *gradients, void *context)
{
    (void)dimension;
    run *self = context;
    report_limits(self, scaled, self->problem->equality_count, count, values, gradients);
}

static void solve(kg_arena *arena, run *self)
{
    const kg_minimization *problem = self->problem;
    const size_t dimension = problem->dimension, limits = problem->constraint_count;
    double *scaled = kg_zeros(arena, dimension), *tolerances = kg_doubles(arena, limits);
    double *lower = kg_doubles(arena, dimension), *upper = kg_doubles(arena, dimension);
    for (size_t i = 0; i < dimension; i++) {
        lower[i] = (problem->lower[i] - self->start[i]) / self->scale;
        upper[i] = (problem->upper[i] - self->start[i]) / self->scale;
    }
    kg_fill(limits, CONSTRAINT_TOLERANCE, tolerances);

    nlopt_opt solver = nlopt_create(limits ? NLOPT_LD_SLSQP : NLOPT_LD_LBFGS, (unsigned)dimension);
    if (!solver)
        kg_arena_escape(arena);
    self->solver = solver;
    nlopt_set_min_objective(solver, objective, self);
    nlopt_set_lower_bounds(solver, lower);
    nlopt_set_upper_bounds(solver, upper);
    nlopt_set_maxeval(solver, (int)problem->evaluations);
    nlopt_set_ftol_abs(solver, problem->tolerance);
    nlopt_set_vector_storage(solver, REMEMBERED_STEPS);
    nlopt_add_equality_mconstraint(solver, (unsigned)problem->equality_count, equalities, self,
                                   tolerances);
    nlopt_add_inequality_mconstraint(solver, (unsigned)(limits - problem->equality_count),
                                     inequalities, self, tolerances);
    /* The status says little: both methods report trouble at points that are perfectly good. */
    double unused;
    (void)nlopt_optimize(solver, scaled, &unused);
    nlopt_destroy(solver);

    if (limits) {
        move_to(self, scaled);
        self->best_value = self->value;
        kg_copy(dimension, self->x, self->best_x);
    }
}

/* The length of the gradient, leaving out what pushes against a bound. */
static double usable_slope(const run *self)
{
    double sum = 0;
    for (size_t i = 0; i < self->problem->dimension; i++) {
        const double *bound = self->gradient[i] > 0 ? self->problem->lower : self->problem->upper;
        if (self->x[i] != bound[i] || self->problem->constraint_count)
            sum += kg_square(self->gradient[i]);
    }
    return sqrt(sum);
}

double kg_minimize(kg_arena *arena, const kg_minimization *problem, double *x)
{
    const kg_mark mark = kg_arena_mark(arena);
    const size_t dimension = problem->dimension, limits = problem->constraint_count;
    for (size_t i = 0; i < dimension; i++)
        x[i] = kg_clamp(x[i], problem->lower[i], problem->upper[i]);
    run self = {
        .problem = problem,
        .start = kg_clone(arena, x, dimension),
        .x = kg_clone(arena, x, dimension),
        .gradient = kg_zeros(arena, dimension),
        .best_x = x,
        .best_value = INFINITY,
        .limits = kg_doubles(arena, limits),
        .limit_gradients = kg_doubles(arena, limits * dimension),
    };
    evaluate(&self);
    const double slope = usable_slope(&self);
    if (dimension && isfinite(self.value) && problem->evaluations > 1 && (slope > 0 || limits)) {
        self.scale = sqrt(problem->first_step / fmax(slope, 1e-9));
        solve(arena, &self);
    }
    kg_arena_release(arena, mark);
    return self.best_value;
}
