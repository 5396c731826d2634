#include "core/model/report.h"

#include "core/math/vector.h"
#include "core/model/fitted.h"

typedef struct {
    kg_arena *arena;
    const kg_model *model;
    size_t output;
    kg_gram *gram;
    kg_error *error;
    size_t *places; /* by trial, its row in the matrix */
} call;

static bool is_shown(const call *self, const kg_row *row)
{
    return row->direction == KG_VALUE &&
           row->member == self->model->outputs[self->output].surrogate->member;
}

static void list_results(const call *self, const kg_dataset *data)
{
    bool *shown = KG_NEW(self->arena, bool, self->model->evidence.count);
    for (size_t r = 0; r < data->row_count; r++)
        shown[data->rows[r].trial] |= is_shown(self, &data->rows[r]);
    kg_trial_set *results = &self->gram->results;
    *results = (kg_trial_set){0, KG_NEW(self->arena, size_t, data->row_count)};
    for (size_t t = 0; t < self->model->evidence.count; t++) {
        self->places[t] = results->count;
        if (shown[t])
            results->trials[results->count++] = t;
    }
}

static void add_expert(const call *self, const kg_gp *gp, double stretch)
{
    const kg_row *rows = gp->data->rows;
    const size_t size = self->gram->results.count;
    const double unit = gp->signal * kg_square(stretch);
    kg_column column =
        kg_column_create(self->arena, gp->column.kernel, gp->column.interaction, &gp->sites);
    for (size_t j = 0; j < gp->count; j++) {
        if (!is_shown(self, &rows[j]))
            continue;
        const size_t b = self->places[rows[j].trial];
        self->gram->noise[b] = unit * (kg_gp_fitted_noise(gp, j) + gp->known_noise[j]);
        kg_column_select(&column, j);
        kg_column_evaluate(&column, j);
        kg_gp_couple(gp, gp->tasks[j], j, column.value);
        for (size_t i = j; i < gp->count; i++) {
            const size_t a = self->places[rows[i].trial];
            if (is_shown(self, &rows[i]))
                self->gram->matrix[a * size + b] = self->gram->matrix[b * size + a] =
                    unit * column.value[i];
        }
    }
}

static kg_status compute(void *context)
{
    call *self = context;
    const kg_fitted *fitted = &self->model->outputs[self->output];
    *self->gram = (kg_gram){0};
    if (!fitted->surrogate)
        return KG_OK;
    const kg_mixture *mixture = &fitted->surrogate->mixture;
    self->places = KG_NEW(self->arena, size_t, self->model->evidence.count);
    list_results(self, mixture->data);
    const size_t size = self->gram->results.count;
    if (fitted->local || size > KG_MOST_GRAM_ROWS)
        return kg_fail(self->error, KG_INVALID,
                       "the Gram matrix is given for one exact model of at most %d results, and "
                       "\"%.80s\" has too many",
                       KG_MOST_GRAM_ROWS,
                       self->model->evidence.problem->outputs[self->output].name);
    self->gram->matrix = kg_zeros(self->arena, size * size);
    self->gram->noise = kg_zeros(self->arena, size);
    for (size_t k = 0; k < mixture->count; k++)
        add_expert(self, mixture->experts[k], kg_surrogate_stretch(fitted->surrogate, 0));
    return KG_OK;
}

kg_status kg_model_gram(kg_arena *arena, const kg_model *model, size_t output, kg_gram *gram,
                        kg_error *error)
{
    call self = {arena, model, output, gram, error, NULL};
    return kg_arena_try(arena, compute, &self, error);
}
