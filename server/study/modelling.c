#include "server/study/modelling.h"

#include "server/study/service_parts.h"

#include <string.h>

enum { TIMED_POINTS = 32 };
/* A number, and its text in a reply that grows by doubling. */
enum { BYTES_PER_NUMBER = 64 };

typedef struct {
    const kg_modelling *request;
    const kg_question *question;
    kg_predictions *predictions;
    double seconds;
} predicting;

static kg_status run_prediction(const kg_resources *resources, void *context, kg_error *error)
{
    predicting *self = context;
    const kg_modelling *request = self->request;
    const double start = kg_service_now(request->service).uptime;
    const kg_status status = kg_model_predict(resources->arena, request->fitted->model,
                                              self->question, self->predictions, error);
    self->seconds = kg_service_now(request->service).uptime - start;
    return status;
}

static bool predict(predicting *self)
{
    const kg_modelling *request = self->request;
    const kg_model *model = request->fitted->model;
    const size_t bytes = kg_model_query_bytes(model) + kg_prediction_bytes(model, self->question) +
                         BYTES_PER_NUMBER * kg_prediction_size(model, self->question);
    return kg_afford(request->scope, bytes, "a prediction at so many points") &&
           kg_compute_run(request->service->compute, request->scope, run_prediction, self);
}

bool kg_modelling_predict(const kg_modelling *self, const kg_question *question,
                          kg_predictions *predictions)
{
    return predict(&(predicting){self, question, predictions, 0});
}

typedef struct {
    const kg_study_model *fitted;
    const kg_history *test;
    kg_findings *findings;
} reporting;

static kg_status run_report(const kg_resources *resources, void *context, kg_error *error)
{
    const reporting *self = context;
    const kg_model *model = self->fitted->model;
    const kg_findings *findings = self->findings;
    kg_status status = KG_OK;
    for (size_t o = 0; status == KG_OK && o < self->fitted->problem.output_count; o++) {
        if (findings->grams)
            status = kg_model_gram(resources->arena, model, o, &findings->grams[o], error);
        if (status == KG_OK)
            status = kg_model_report(resources->arena, model, o, &findings->reports[o], error);
    }
    if (status == KG_OK && findings->tests)
        status = kg_model_test(resources->arena, model, self->test, findings->tests, error);
    return status;
}

bool kg_modelling_report(const kg_modelling *self, bool with_grams, const kg_history *test,
                         kg_findings *findings)
{
    kg_arena *arena = &self->scope->arena;
    const kg_study_model *fitted = self->fitted;
    const size_t outputs = fitted->problem.output_count, trials = fitted->numbers.history.count;
    *findings = (kg_findings){
        .ids = fitted->numbers.ids,
        .reports = KG_NEW(arena, kg_report, outputs),
        .grams = with_grams ? KG_NEW(arena, kg_gram, outputs) : NULL,
        .tests = test->count ? KG_NEW(arena, kg_accuracy, outputs) : NULL,
    };
    const size_t gram_rows = with_grams && trials <= KG_MOST_GRAM_ROWS ? trials : 0;
    const size_t bytes = kg_model_query_bytes(fitted->model) +
                         kg_prediction_bytes(fitted->model, &(kg_question){.count = test->count}) +
                         outputs * 2 * gram_rows * gram_rows * BYTES_PER_NUMBER;
    return kg_afford(self->scope, bytes, "this report") &&
           kg_compute_run(self->service->compute, self->scope, run_report,
                          &(reporting){fitted, test, findings});
}

typedef struct {
    const kg_modelling *request;
    size_t starts;
    int64_t revision; /* at which the model's numbers were the study's */
    kg_best *best;
} ranking;

static kg_status run_ranking(const kg_resources *resources, void *context, kg_error *error)
{
    const ranking *self = context;
    const kg_study_model *fitted = self->request->fitted;
    kg_best *best = self->best;
    const kg_status status =
        kg_rank_trials(resources->arena, &fitted->problem, &best->history, &best->ranking, error);
    if (status != KG_OK || !fitted->model)
        return status;
    return kg_model_recommend(resources->arena, fitted->model, self->starts, &best->recommendation,
                              error);
}

/* A trial that was corrected after the ranking might no longer deserve its place. */
static bool load_ranked(kg_db *db, const kg_study *study, const ranking *self, size_t trial,
                        kg_trial_row *row)
{
    return (kg_db_find_trial(db, study, self->best->ids[trial], row) &&
            row->revision <= self->revision) ||
           kg_refuse_stale(self->request->scope);
}

static bool load_best(kg_db *db, const kg_study *study, void *context)
{
    const ranking *self = context;
    kg_scope *scope = self->request->scope;
    kg_best *best = self->best;
    if (study->spec_tag != self->request->study.spec_tag)
        return kg_refuse_stale(scope);
    const size_t count = best->ranking.pareto_count;
    best->pareto = (kg_trial_list){count, KG_NEW(&scope->arena, kg_trial_row, count)};
    for (size_t i = 0; i < count; i++)
        if (!load_ranked(db, study, self, best->ranking.pareto[i], &best->pareto.rows[i]))
            return false;
    if (best->ranking.closest == KG_NO_TRIAL)
        return true;
    best->closest = KG_NEW(&scope->arena, kg_trial_row, 1);
    return load_ranked(db, study, self, best->ranking.closest, best->closest);
}

bool kg_modelling_best(kg_modelling *self, size_t starts, kg_best *best)
{
    if (!kg_modelling_try(self, kg_objective_count(&self->study.spec->problem) == 1))
        return false;
    const kg_study_model *fitted = self->fitted;
    *best = (kg_best){.history = fitted->numbers.history, .ids = fitted->numbers.ids};
    ranking work = {self, starts, fitted->revision, best};
    const size_t bytes = kg_ranking_bytes(&fitted->problem, &best->history) +
                         (fitted->model ? kg_model_query_bytes(fitted->model) : 0);
    kg_study now;
    return kg_afford(self->scope, bytes, "ranking the trials") &&
           kg_compute_run(self->service->compute, self->scope, run_ranking, &work) &&
           kg_service_read(self->service, self->scope, self->study.name, load_best, &work, &now);
}

static bool time_inference(const kg_modelling *self, double *seconds)
{
    const kg_history *history = &self->fitted->numbers.history;
    const size_t variables = self->study.spec->variables.count;
    double *points = kg_doubles(&self->scope->arena, TIMED_POINTS * variables);
    for (size_t i = 0; i < TIMED_POINTS; i++)
        memcpy(points + i * variables, history->trials[i * history->count / TIMED_POINTS].point,
               variables * sizeof *points);
    kg_predictions unused;
    predicting timed = {self, &(kg_question){.count = TIMED_POINTS, .points = points}, &unused, 0};
    const bool done = predict(&timed);
    *seconds = timed.seconds / TIMED_POINTS;
    return done;
}

bool kg_modelling_costs(kg_modelling *self, const kg_cost_options *given, kg_costs *costs)
{
    *costs = (kg_costs){(double)self->study.counts[KG_STATUS_COMPLETED], given->simulation,
                        given->training.value, given->inference.value};
    if (given->training.given && given->inference.given)
        return true;
    if (!kg_modelling_fit(self, NULL, NULL))
        return false;
    if (!given->training.given)
        costs->training = self->fitted->seconds;
    return given->inference.given || time_inference(self, &costs->inference);
}
