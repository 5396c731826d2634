/* Minimizes a bowl in-process: cc example.c $(pkg-config --cflags --libs krig) */
#include <krig.h>

#include <stdio.h>
#include <stdlib.h>

enum { BUDGET = 12 };

typedef struct {
    kg_arena arena;
    kg_error error;
    double best_x, best_y;
} search;

static const kg_variable variable = {.type = KG_FLOAT, .min = -5, .max = 5};
static const kg_output objective = {.name = "y", .role = KG_MINIMIZE};
static const kg_problem problem = {
    .space = {.count = 1, .variables = &variable},
    .output_count = 1,
    .outputs = &objective,
};

static kg_status run(void *context)
{
    search *self = context;
    const kg_resources resources = {.arena = &self->arena};
    kg_trial trials[BUDGET];
    double results[BUDGET];
    kg_request request = {.count = 1};
    for (size_t t = 0; t < BUDGET; t++) {
        kg_proposal proposal;
        const kg_status status = kg_propose(&resources, &problem, &(kg_history){t, trials},
                                            &request, &proposal, &self->error);
        if (status != KG_OK)
            return status;
        const double *x = proposal.suggestions[0].point;
        results[t] = (*x - 2) * (*x - 2);
        trials[t] = (kg_trial){.outcome = KG_COMPLETED, .point = x, .results = &results[t]};
        request.state = proposal.state;
        if (t == 0 || results[t] < self->best_y) {
            self->best_x = *x;
            self->best_y = results[t];
        }
    }
    return KG_OK;
}

int main(void)
{
    search self = {0};
    const kg_status status = kg_arena_try(&self.arena, run, &self, &self.error);
    kg_arena_clear(&self.arena);
    if (status != KG_OK) {
        (void)fprintf(stderr, "%s\n", self.error.message);
        return EXIT_FAILURE;
    }
    printf("y = %g at x = %g\n", self.best_y, self.best_x);
    return self.best_y < 1e-3 ? EXIT_SUCCESS : EXIT_FAILURE;
}
