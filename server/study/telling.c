/* Finds the trial that each record of a tell is about, and applies the rules to it. */
#include "server/study/marks.h"
#include "server/study/service_parts.h"
#include "server/study/tally.h"

#include <inttypes.h>
#include <math.h>

enum { OPENINGS_TRIED = 32, BYTES_PER_RECORD = 512 };

typedef struct {
    const kg_tell *tell;
    bool dry_run;
    kg_receipt *receipt;

    kg_ledger *ledger;
    const kg_spec *spec;
    kg_arena *arena;
    /* Equal records are a multiset: each stands for another stored trial, while any are left. */
    kg_tally claimed; /* by id */
    kg_tally cursors; /* by hash of a record: the last id that was tried for it */
} telling;

static bool load(telling *self, int64_t id, kg_trial_row *trial)
{
    return kg_db_find_trial(self->ledger->db, &self->ledger->study, id, trial);
}

static int64_t next_marked(telling *self, kg_trial_mark mark, int64_t after)
{
    return kg_db_next_marked(self->ledger->db, &self->ledger->study, mark, after);
}

static void mark(telling *self, kg_trial_mark mark, int64_t id)
{
    kg_db_add_mark(self->ledger->db, &self->ledger->study, mark, id);
}

static void warn(telling *self, const kg_path *at, const char *text)
{
    kg_warn(self->arena, &self->receipt->warnings, at, text);
}

static void report(telling *self, const kg_trial_row *trial, bool repeated)
{
    kg_trial_list *trials = &self->receipt->trials;
    trials->rows[trials->count++] = *trial;
    self->receipt->duplicates += repeated;
    kg_tally_set(&self->claimed, trial->id, true);
}

static bool is_blank(const telling *self, const kg_record *record)
{
    return record->said.status == KG_STATUS_UNSAID &&
           kg_rule_outcome(self->spec, record) == KG_STATUS_PENDING;
}

static void warn_of_params(telling *self, const kg_record *record, const kg_trial_row *trial)
{
    const kg_spec *spec = self->spec;
    if (!kg_any_number(record->said.point, spec->variables.count))
        return;
    for (size_t v = 0; v < spec->variables.count; v++) {
        const kg_variable *variable = &spec->problem.space.variables[v];
        const kg_path *at = KG_AT(KG_AT(&record->at, "params"), spec->variables.names[v]);
        const double value = trial->point[v];
        if (isnan(value) && !isnan(record->said.point[v]))
            warn(self, at, "the variable's \"when\" does not hold here, so its value is dropped");
        if (!kg_has_levels(variable) && (value < variable->min || value > variable->max)) {
            warn(self, at, "outside the bounds; the trial is kept and modelled, but is never best");
            return;
        }
    }
    if (!kg_space_admits(&spec->problem.space, trial->point))
        warn(self, &record->at,
             "these params could not be asked; the trial is kept and modelled, but is never best");
}

static void note_news(telling *self, const kg_record *record, const kg_trial_row *trial)
{
    const char *key = record->said.key;
    if (key && kg_record_is_exported(record) && trial->origin != KG_ORIGIN_USER)
        mark(self, kg_ask_mark(self->arena, key), trial->id);
    else if (key)
        mark(self, kg_tell_mark(self->arena, key), trial->id);
    if (trial->completed_at)
        self->ledger->study.last_tell_at = self->ledger->now.wall;
    warn_of_params(self, record, trial);
    report(self, trial, false);
}

/* A job that was run again may well get another result. Its key says that it is the same job. */
static bool repeats_key(telling *self, const kg_record *record, const kg_trial_row *trial)
{
    const char *key = record->said.key;
    return key && !kg_record_is_exported(record) &&
           kg_rule_same_params(self->spec, trial, record) &&
           next_marked(self, kg_tell_mark(self->arena, key), trial->id - 1) == trial->id;
}

static bool tell_known(telling *self, const kg_record *record, kg_trial_row *trial)
{
    kg_scope *scope = self->ledger->scope;
    if (!kg_rule_check_outputs(scope, self->spec, trial, record))
        return false;
    if (is_blank(self, record))
        return true;
    const kg_verdict verdict = kg_rule_judge(self->spec, trial, record);
    if (verdict == KG_CONFLICT && !repeats_key(self, record, trial))
        return KG_REFUSE(scope, KG_FAULT_RESULT_CONFLICT, &record->at,
                         "trial %" PRId64 " is already %s with other values; to correct it, PATCH "
                         "/v1/studies/%s/trials/%" PRId64 "; to add a replicate, tell its params "
                         "without this id or key",
                         trial->id, kg_status_names[trial->status], self->ledger->study.name,
                         trial->id);
    if (verdict == KG_CONFLICT)
        warn(self, &record->at, "this key was told before with other results, which are kept");
    if (verdict != KG_NEWS) {
        report(self, trial, true);
        return true;
    }
    const kg_trial_status before = trial->status;
    if (!kg_rule_tell(scope, self->spec, record, self->ledger->now, trial))
        return false;
    kg_ledger_update(self->ledger, before, trial);
    note_news(self, record, trial);
    return true;
}

/* The next stored trial with the same params and outcome that no earlier record has claimed. */
static bool find_repeat(telling *self, const kg_trial_row *fresh, kg_trial_row *trial)
{
    const kg_trial_mark outcome = kg_outcome_mark(self->spec, fresh);
    int64_t id = kg_tally_get(&self->cursors, outcome.hash);
    do
        id = next_marked(self, outcome, id);
    while (id && kg_tally_get(&self->claimed, id));
    kg_tally_set(&self->cursors, outcome.hash, id ? id : INT64_MAX);
    return load(self, id, trial);
}

/* A trial at the same point that waits for this record. One that is still running comes before
 * one that lacks some outputs, and otherwise the oldest goes first. */
static bool find_opening(telling *self, const kg_record *record, const kg_trial_row *fresh,
                         kg_trial_row *trial)
{
    int64_t ids[OPENINGS_TRIED];
    const size_t count =
        kg_db_open_trials(self->ledger->db, &self->ledger->study,
                          kg_point_hash(self->spec, fresh->point), OPENINGS_TRIED, ids);
    const bool announces = fresh->status == KG_STATUS_PENDING;
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        kg_trial_row open;
        if (kg_tally_get(&self->claimed, ids[i]) || !load(self, ids[i], &open))
            continue;
        const bool running = open.status == KG_STATUS_PENDING;
        const bool fits = announces ? running : kg_rule_judge(self->spec, &open, record) == KG_NEWS;
        /* A new key names a new run, so it joins only a trial that has no outcome yet. */
        const bool joins = !record->said.key || (!announces && !open.completed_at);
        if (fits && joins && (running || !found || trial->status != KG_STATUS_PENDING)) {
            *trial = open;
            found = true;
        }
    }
    return found;
}

static bool add_trial(telling *self, const kg_record *record, kg_trial_row *trial)
{
    const kg_trial_row *said = &record->said;
    const bool exported = kg_record_is_exported(record) && said->id;
    const int64_t gap = said->id - self->ledger->study.last_id;
    /* An id and its time belong together: one without the other could pass for another trial. */
    if (exported && gap > 0 && gap <= KG_MOST_TRIALS && (double)said->id <= KG_LARGEST_ID) {
        trial->id = said->id;
        trial->created_at = said->created_at;
    }
    if (!kg_rule_check_outputs(self->ledger->scope, self->spec, NULL, record) ||
        !kg_ledger_add(self->ledger, trial))
        return false;
    if (exported && trial->created_at != said->created_at)
        mark(self, kg_export_mark(said), trial->id);
    if (is_blank(self, record))
        warn(self, &record->at, "there are no results yet, so the trial is stored as pending");
    note_news(self, record, trial);
    return true;
}

static bool tell_by_params(telling *self, const kg_record *record)
{
    kg_trial_row fresh, trial;
    if (!kg_rule_adopt(self->ledger->scope, self->spec, record, self->ledger->now, &fresh))
        return false;
    const bool exported = kg_record_is_exported(record);
    if ((!record->said.key || exported) && fresh.completed_at &&
        find_repeat(self, &fresh, &trial)) {
        report(self, &trial, true);
        return kg_rule_check_outputs(self->ledger->scope, self->spec, &trial, record);
    }
    if (!find_opening(self, record, &fresh, &trial))
        return add_trial(self, record, &fresh);
    kg_tally_set(&self->claimed, trial.id, true);
    return tell_known(self, record, &trial);
}

static bool find_exported(telling *self, const kg_trial_row *said, kg_trial_row *trial)
{
    return (load(self, said->id, trial) && trial->created_at == said->created_at) ||
           load(self, next_marked(self, kg_export_mark(said), 0), trial);
}

/* The trial of an earlier tell with this key or, given no params, the one that it asked for. */
static bool find_keyed(telling *self, const kg_record *record, kg_trial_row *trial)
{
    if (load(self, next_marked(self, kg_tell_mark(self->arena, record->said.key), 0), trial))
        return true;
    if (kg_any_number(record->said.point, self->spec->variables.count))
        return false;
    const kg_trial_mark asked = kg_ask_mark(self->arena, record->said.key);
    const int64_t id = next_marked(self, asked, 0);
    return id && !next_marked(self, asked, id) && load(self, id, trial);
}

static bool tell_one(telling *self, const kg_record *record)
{
    const kg_trial_row *said = &record->said;
    kg_ledger *ledger = self->ledger;
    const bool exported = kg_record_is_exported(record);
    kg_trial_row trial;
    if (said->id && !exported)
        return kg_require_trial(ledger->db, ledger->scope, &ledger->study, said->id,
                                KG_AT(&record->at, "id"), &trial) &&
               tell_known(self, record, &trial);
    const bool known = exported ? find_exported(self, said, &trial)
                                : said->key && find_keyed(self, record, &trial);
    if (known && !exported && kg_tally_get(&self->claimed, trial.id) &&
        !kg_rule_same_params(self->spec, &trial, record))
        return KG_REFUSE(ledger->scope, KG_FAULT_INVALID, KG_AT(&record->at, "key"),
                         "an earlier record has this key and other params; give each its own key");
    return known ? tell_known(self, record, &trial) : tell_by_params(self, record);
}

static bool tell_all(kg_ledger *ledger, void *context)
{
    telling *self = context;
    const size_t count = self->tell->count;
    self->ledger = ledger;
    kg_expect(ledger->scope, count * BYTES_PER_RECORD + self->arena->held);
    self->claimed = kg_tally_make(self->arena, count);
    self->cursors = kg_tally_make(self->arena, count);
    *self->receipt = (kg_receipt){.trials.rows = KG_NEW(self->arena, kg_trial_row, count),
                                  .warnings = self->tell->warnings};
    for (size_t r = 0; r < count; r++)
        if (!tell_one(self, &self->tell->records[r]))
            return false;
    if (self->dry_run) {
        ledger->changed = false;
        kg_db_discard(ledger->db);
    }
    return kg_ledger_afford_reply(ledger, &self->receipt->trials);
}

bool kg_service_tell(kg_service *service, kg_scope *scope, const kg_study *study,
                     const kg_tell *tell, bool dry_run, kg_receipt *receipt)
{
    telling self = {.tell = tell,
                    .dry_run = dry_run,
                    .receipt = receipt,
                    .spec = study->spec,
                    .arena = &scope->arena};
    kg_study after = *study;
    if (!kg_service_write(service, scope, &after, tell_all, &self))
        return false;
    receipt->revision = after.revision;
    return true;
}
