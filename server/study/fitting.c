/* Finding a study's model in the cache, or fitting it. */
#include "api/settings.h"
#include "server/study/modelling.h"
#include "server/study/service_parts.h"

typedef struct {
    kg_modelling *request;
    const json_t *settings;
    const kg_path *at;
    bool wants_model;
    kg_model_key key;
    kg_study_model *cached, *entry;
    bool unchanged;
} fitting;

bool kg_modelling_begin(kg_service *service, kg_scope *scope, const char *name, kg_modelling *self)
{
    *self = (kg_modelling){.service = service, .scope = scope};
    return kg_service_open(service, scope, name, &self->study);
}

/* So asks and leases, which say nothing of the function, leave a model as it is. */
static kg_numbers with_outcomes(kg_arena *arena, const kg_numbers *all)
{
    kg_trial *trials = KG_NEW(arena, kg_trial, all->history.count);
    int64_t *ids = KG_NEW(arena, int64_t, all->history.count);
    size_t count = 0;
    for (size_t t = 0; t < all->history.count; t++) {
        const kg_trial *trial = &all->history.trials[t];
        if (trial->outcome == KG_COMPLETED || trial->outcome == KG_FAILED) {
            trials[count] = *trial;
            ids[count++] = all->ids[t];
        }
    }
    return (kg_numbers){{count, trials}, ids};
}

static bool same_if_told(const double *a, const double *b, size_t count)
{
    return a && b ? kg_same_numbers(a, b, count) : a == b;
}

static bool same_trials(const kg_spec *spec, const kg_numbers *old, const kg_numbers *now)
{
    const size_t variables = spec->variables.count, outputs = spec->outputs.count;
    bool same = old->history.count == now->history.count;
    for (size_t t = 0; same && t < now->history.count; t++) {
        const kg_trial *a = &old->history.trials[t], *b = &now->history.trials[t];
        same = old->ids[t] == now->ids[t] && a->outcome == b->outcome &&
               kg_same_numbers(a->point, b->point, variables) &&
               kg_same_numbers(a->results, b->results, outputs) &&
               same_if_told(a->errors, b->errors, outputs) &&
               same_if_told(a->gradients, b->gradients, outputs * variables);
    }
    return same;
}

static bool load(void *context)
{
    fitting *self = context;
    kg_study_model *entry = self->entry;
    kg_scope *scope = &entry->scope;
    kg_snapshot snapshot;
    if (!kg_service_snapshot(self->request->service, scope, self->request->study.name, &snapshot))
        return false;
    if (snapshot.study.spec_tag != self->key.spec_tag)
        return kg_refuse_stale(scope);
    const kg_spec *spec = snapshot.study.spec;
    entry->key =
        (kg_model_key){self->key.spec_tag, kg_copy_text(&scope->arena, self->key.settings)};
    entry->revision = snapshot.study.revision;
    entry->numbers = with_outcomes(&scope->arena, &snapshot.numbers);
    self->unchanged = self->cached && same_trials(spec, &self->cached->numbers, &entry->numbers);
    return kg_model_override(scope, spec, self->settings, self->at, &entry->problem);
}

static kg_status run_fit(const kg_resources *resources, void *context, kg_error *error)
{
    const fitting *self = context;
    kg_study_model *entry = self->entry;
    kg_expect(&entry->scope, kg_model_bytes(&entry->problem, &entry->numbers.history));
    const double start = kg_service_now(self->request->service).uptime;
    const kg_status status =
        kg_model_fit(resources, &entry->problem, &entry->numbers.history, &entry->model, error);
    entry->seconds = kg_service_now(self->request->service).uptime - start;
    return status;
}

static bool fit(void *context)
{
    fitting *self = context;
    kg_study_model *entry = self->entry;
    entry->scope.client.study = kg_copy_text(&entry->scope.arena, self->request->study.name);
    return kg_compute_run(self->request->service->compute, &entry->scope, run_fit, self);
}

static bool find_current(fitting *self)
{
    kg_modelling *request = self->request;
    self->cached = kg_model_cache_find(&request->service->models, request->scope, self->key);
    request->fitted = self->cached;
    return self->cached && self->cached->revision >= request->study.revision;
}

static bool pass_fault_on(const fitting *self)
{
    self->request->scope->fault = self->entry->scope.fault;
    return false;
}

static bool take_turn(void *context)
{
    fitting *self = context;
    kg_modelling *request = self->request;
    if (find_current(self))
        return true;
    kg_study_model *entry = self->entry = kg_study_model_create(request->scope);
    if (!kg_scope_persist(&entry->scope, load, self))
        return pass_fault_on(self);
    if (self->unchanged) {
        self->cached->revision = entry->revision;
        kg_scope_close(&entry->scope);
        return true;
    }
    request->fitted = entry;
    const bool fitted = self->wants_model && kg_scope_persist(&entry->scope, fit, self);
    kg_scope_settle(&entry->scope);
    if (fitted)
        kg_model_cache_add(&request->service->models, entry);
    return fitted || entry->scope.fault.code != KG_FAULT_OVERLOADED || pass_fault_on(self);
}

static bool obtain(kg_modelling *request, const json_t *settings, const kg_path *at,
                   bool wants_model)
{
    const char *text =
        json_object_size(settings) ? kg_json_dump(&request->scope->arena, settings) : NULL;
    fitting self = {request, settings, at, wants_model, .key = {request->study.spec_tag, text}};
    if (find_current(&self))
        return true;
    /* Requests for one study take turns, so that those who arrive together share one fit. */
    kg_queue *fitters = &request->service->fitters;
    kg_waiter turn;
    kg_queue_join(fitters, &turn, request->study.name, true);
    (void)kg_queue_wait(fitters, &turn, NULL);
    const bool done = kg_scope_try(request->scope, take_turn, &self);
    kg_queue_leave(fitters, &turn, true);
    return done;
}

bool kg_modelling_try(kg_modelling *self, bool wants_model)
{
    return obtain(self, NULL, NULL, wants_model);
}

bool kg_modelling_fit(kg_modelling *self, const json_t *settings, const kg_path *at)
{
    if (!obtain(self, settings, at, true))
        return false;
    const kg_fault *fault = &self->fitted->scope.fault;
    if (self->fitted->model)
        return true;
    return KG_REFUSE(self->scope, fault->code,
                     settings && fault->code == KG_FAULT_INVALID ? at : NULL, "%s", fault->detail);
}
