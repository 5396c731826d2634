#include "server/study/rules.h"

#include <math.h>

/* A spreadsheet saves about nine digits, and what it rounds is not another setting. */
static const double spreadsheet_rounding = 1e-8;

kg_trial_status kg_rule_outcome(const kg_spec *spec, const kg_record *record)
{
    const kg_trial_status said = record->said.status;
    if (said == KG_STATUS_CANCELLED)
        return said;
    if (said == KG_STATUS_FAILED || record->diverged)
        return KG_STATUS_FAILED;
    if (kg_trial_has_results(spec, &record->said))
        return KG_STATUS_COMPLETED;
    return said == KG_STATUS_UNSAID ? KG_STATUS_PENDING : said;
}

static bool agrees(const kg_space *space, const double *point, const double *said)
{
    for (size_t v = 0; v < space->count; v++) {
        const kg_variable *variable = &space->variables[v];
        const double scale = variable->log ? fabs(point[v]) : variable->max - variable->min;
        const double slack = variable->type == KG_FLOAT ? spreadsheet_rounding * scale : 0;
        if (fabs(said[v] - point[v]) > slack)
            return false;
    }
    return true;
}

bool kg_rule_same_params(const kg_spec *spec, const kg_trial_row *trial, const kg_record *record)
{
    const kg_space *space = &spec->problem.space;
    return agrees(space, trial->point, record->said.point) ||
           (trial->asked && agrees(space, trial->asked, record->said.point));
}

/* Values that were said can differ from those held, or add to them. */
static kg_verdict compare(const double *held, const double *said, size_t count, kg_verdict so_far)
{
    for (size_t i = 0; said && i < count && so_far != KG_CONFLICT; i++) {
        if (isnan(said[i]))
            continue;
        if (!held || isnan(held[i]))
            so_far = KG_NEWS;
        else if (held[i] != said[i])
            so_far = KG_CONFLICT;
    }
    return so_far;
}

static kg_verdict compare_numbers(const kg_spec *spec, const kg_trial_row *trial,
                                  const kg_record *record)
{
    const size_t outputs = spec->outputs.count;
    const kg_trial_row *said = &record->said;
    kg_verdict verdict = kg_rule_same_params(spec, trial, record) ? KG_REPEAT : KG_CONFLICT;
    verdict = compare(trial->results, said->results, outputs, verdict);
    verdict = compare(trial->errors, said->errors, outputs, verdict);
    return compare(trial->gradients, said->gradients, outputs * spec->variables.count, verdict);
}

kg_verdict kg_rule_judge(const kg_spec *spec, const kg_trial_row *trial, const kg_record *record)
{
    const kg_trial_status outcome = kg_rule_outcome(spec, record), status = trial->status;
    if (outcome == KG_STATUS_CANCELLED)
        return status == outcome ? KG_REPEAT : KG_CONFLICT;
    if (outcome == KG_STATUS_PENDING || outcome == KG_STATUS_EXPIRED)
        return status == KG_STATUS_PENDING && !kg_rule_same_params(spec, trial, record) ? KG_NEWS
                                                                                        : KG_REPEAT;
    /* A result is welcome however late, and also after a failure: that is a rerun that worked. */
    if (trial->completed_at == 0 ||
        (outcome == KG_STATUS_COMPLETED &&
         (status == KG_STATUS_FAILED || !kg_trial_has_results(spec, trial))))
        return KG_NEWS;
    if (outcome == KG_STATUS_FAILED && status == KG_STATUS_COMPLETED)
        return KG_CONFLICT;
    return compare_numbers(spec, trial, record);
}

/* In a form or a table, a misspelt output has gone to `extra` by now. */
static const char *unknown_columns(kg_arena *arena, const kg_record *record)
{
    const bool flat = record->at.step == KG_IN_FORM || record->at.step == KG_IN_LINE;
    json_t *extra = flat && record->said.extra ? kg_json_load(record->said.extra) : NULL;
    const char **names = KG_NEW(arena, const char *, json_object_size(extra) + 1), *name;
    size_t count = 0;
    json_t *value;
    json_object_foreach (extra, name, value)
        names[count++] = name;
    return count ? kg_format(arena, " (the spec does not name %s)", kg_list_words(arena, names))
                 : "";
}

bool kg_rule_check_outputs(kg_scope *scope, const kg_spec *spec, const kg_trial_row *trial,
                           const kg_record *record)
{
    const kg_trial_status outcome = kg_rule_outcome(spec, record);
    const kg_path *at = KG_AT(&record->at, "results");
    const bool reports_results =
        outcome == KG_STATUS_COMPLETED ||
        (outcome == KG_STATUS_PENDING && record->said.status == KG_STATUS_UNSAID);
    const bool fills_in =
        trial && trial->status == KG_STATUS_COMPLETED && kg_trial_has_results(spec, &record->said);
    for (size_t o = 0; reports_results && o < spec->outputs.count; o++)
        if (!record->named[o] && !(fills_in && !isnan(trial->results[o])))
            return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, spec->outputs.names[o]),
                             "the output \"%.80s\" is missing%s; give it, as null or an empty "
                             "cell if it was not measured, or tell the status \"failed\"",
                             spec->outputs.names[o], unknown_columns(&scope->arena, record));
    if (outcome == KG_STATUS_COMPLETED && !kg_trial_has_results(spec, &record->said))
        return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(&record->at, "status"),
                         "a completed trial needs a result; give one, or another status");
    const bool withdraws = outcome == KG_STATUS_EXPIRED || outcome == KG_STATUS_CANCELLED;
    if (withdraws && !kg_record_is_exported(record))
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(&record->at, "status"),
                         "a tell reports \"completed\", \"failed\" or \"pending\"; to cancel a "
                         "trial, PATCH it");
    return true;
}

static void set_status(kg_trial_row *trial, kg_trial_status status, kg_now now)
{
    const bool finishes = status == KG_STATUS_COMPLETED || status == KG_STATUS_FAILED;
    if (finishes && trial->completed_at == 0)
        trial->completed_at = now.wall;
    if (status != KG_STATUS_PENDING)
        trial->deadline = 0;
    trial->status = status;
}

/* What was held, with each number that was said in its place. NULL if there are none. */
static double *overlay(kg_arena *arena, const double *held, const double *said, size_t count)
{
    if (!held && !kg_any_number(said, count))
        return NULL;
    double *values = kg_nans(arena, count);
    for (size_t i = 0; i < count; i++) {
        if (said && !isnan(said[i]))
            values[i] = said[i];
        else if (held)
            values[i] = held[i];
    }
    return values;
}

static bool move_point(kg_scope *scope, const kg_spec *spec, const kg_record *record,
                       kg_trial_row *trial)
{
    const size_t count = spec->variables.count;
    double *point = overlay(&scope->arena, trial->point, record->said.point, count);
    if (!kg_point_complete(scope, spec, KG_AT(&record->at, "params"), point))
        return false;
    const double *asked = trial->asked ? trial->asked : trial->point;
    if (trial->origin != KG_ORIGIN_USER || trial->asked)
        trial->asked = kg_same_numbers(asked, point, count) ? NULL : asked;
    trial->point = point;
    return true;
}

static const char *merge_extra(kg_arena *arena, const char *held, const char *said)
{
    if (!held || !said)
        return said ? said : held;
    json_t *merged = kg_json_load(held);
    return json_object_update(merged, kg_json_load(said)) == 0 ? kg_json_dump(arena, merged) : said;
}

static void take_values(kg_arena *arena, const kg_spec *spec, const kg_trial_row *said,
                        kg_trial_row *trial)
{
    const size_t outputs = spec->outputs.count;
    trial->results = overlay(arena, trial->results, said->results, outputs);
    trial->errors = overlay(arena, trial->errors, said->errors, outputs);
    trial->gradients =
        overlay(arena, trial->gradients, said->gradients, outputs * spec->variables.count);
    trial->extra = merge_extra(arena, trial->extra, said->extra);
    if (said->note)
        trial->note = *said->note ? said->note : NULL;
}

bool kg_rule_adopt(kg_scope *scope, const kg_spec *spec, const kg_record *record, kg_now now,
                   kg_trial_row *trial)
{
    const kg_trial_row *said = &record->said;
    *trial = (kg_trial_row){.origin = KG_ORIGIN_USER,
                            .point = said->point,
                            .results = said->results,
                            .worker = said->worker,
                            .key = said->key,
                            .created_at = now.wall};
    if (!kg_any_number(said->point, spec->variables.count))
        return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(&record->at, "id"),
                         "give the id of the trial that was asked, or the params that were run");
    if (!move_point(scope, spec, record, trial))
        return false;
    take_values(&scope->arena, spec, said, trial);
    const kg_trial_status outcome = kg_rule_outcome(spec, record);
    if (kg_record_is_exported(record)) {
        trial->origin = said->origin;
        trial->asked = said->asked;
        if (outcome != KG_STATUS_PENDING && outcome != KG_STATUS_EXPIRED)
            trial->completed_at = said->completed_at;
    }
    set_status(trial, outcome, now);
    return kg_trial_usable(scope, spec, trial, &record->at);
}

bool kg_rule_tell(kg_scope *scope, const kg_spec *spec, const kg_record *record, kg_now now,
                  kg_trial_row *trial)
{
    kg_arena *arena = &scope->arena;
    const kg_trial_row *said = &record->said;
    kg_trial_status outcome = kg_rule_outcome(spec, record);
    /* A result that was struck out stays so when more of it arrives. */
    if (outcome == KG_STATUS_EXPIRED ||
        (trial->status == KG_STATUS_CANCELLED && kg_trial_has_results(spec, trial)))
        outcome = trial->status;
    if (outcome != trial->status && (trial->completed_at || trial->status == KG_STATUS_CANCELLED)) {
        trial->history = kg_trial_archive(arena, spec, trial, now.wall);
        trial->results = said->results;
        trial->errors = trial->gradients = NULL;
        trial->completed_at = 0;
    }
    if (!kg_rule_same_params(spec, trial, record) && !move_point(scope, spec, record, trial))
        return false;
    take_values(arena, spec, said, trial);
    trial->worker = said->worker ? said->worker : trial->worker;
    trial->key = trial->key ? trial->key : said->key;
    set_status(trial, outcome, now);
    return kg_trial_usable(scope, spec, trial, &record->at);
}

static bool correct_status(kg_scope *scope, const kg_spec *spec, const kg_record *correction,
                           kg_now now, kg_trial_row *trial)
{
    kg_trial_status status = correction->said.status;
    const kg_path *at = KG_AT(&correction->at, "status");
    if (status == KG_STATUS_PENDING || status == KG_STATUS_EXPIRED)
        return KG_REFUSE(scope, KG_FAULT_INVALID, at,
                         "a correction sets \"cancelled\", \"failed\" or \"completed\"");
    if (status == KG_STATUS_UNSAID) {
        const kg_trial_status implied = kg_rule_outcome(spec, correction);
        const bool stays = trial->status == KG_STATUS_CANCELLED || implied == KG_STATUS_PENDING;
        status = stays ? trial->status : implied;
    }
    if (status == KG_STATUS_COMPLETED && !kg_trial_has_results(spec, trial))
        return KG_REFUSE(scope, KG_FAULT_INVALID, at,
                         "a completed trial needs a result; give one, or set the status to "
                         "\"cancelled\" or \"failed\"");
    set_status(trial, status, now);
    if (trial->completed_at == 0 && kg_trial_has_results(spec, trial))
        trial->completed_at = now.wall;
    return true;
}

static bool same_values(const kg_spec *spec, const kg_trial_row *a, const kg_trial_row *b)
{
    const size_t variables = spec->variables.count, outputs = spec->outputs.count;
    return a->status == b->status && kg_same_numbers(a->point, b->point, variables) &&
           kg_same_numbers(a->results, b->results, outputs) &&
           kg_same_numbers(a->errors, b->errors, outputs) &&
           kg_same_numbers(a->gradients, b->gradients, outputs * variables) &&
           kg_same_text(a->note, b->note) && kg_same_text(a->extra, b->extra);
}

bool kg_rule_correct(kg_scope *scope, const kg_spec *spec, const kg_record *correction, kg_now now,
                     kg_trial_row *trial)
{
    kg_arena *arena = &scope->arena;
    const kg_trial_row before = *trial;
    double *results = kg_clone(arena, trial->results, spec->outputs.count);
    for (size_t o = 0; o < spec->outputs.count; o++)
        if (correction->named[o])
            results[o] = NAN; /* so that a null takes a result away */
    trial->results = results;
    take_values(arena, spec, &correction->said, trial);
    if (!move_point(scope, spec, correction, trial) ||
        !correct_status(scope, spec, correction, now, trial) ||
        !kg_trial_usable(scope, spec, trial, &correction->at))
        return false;
    if (!same_values(spec, &before, trial))
        trial->history = kg_trial_archive(arena, spec, &before, now.wall);
    return true;
}
