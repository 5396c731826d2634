/* Creating, editing and deleting studies. */
#include "api/spec_edit.h"
#include "server/study/marks.h"
#include "server/study/service_parts.h"

#include <inttypes.h>
#include <stdlib.h>

static int64_t random_tag(void)
{
    int64_t tag;
    arc4random_buf(&tag, sizeof tag);
    return tag;
}

static void adopt_spec(kg_ledger *ledger, const kg_spec *spec, const char *text)
{
    kg_study *study = &ledger->study;
    study->spec = spec;
    study->spec_text = text;
    study->spec_tag = random_tag();
    ledger->changed = true;
    if (study->number == 0)
        kg_db_save_study(ledger->db, study);
    kg_db_save_spec(ledger->db, study);
}

/* All that a deleted study hands on to the next of its name. */
static kg_study remains_of(const kg_study *study, kg_study_state state)
{
    return (kg_study){.number = study->number,
                      .name = study->name,
                      .state = state,
                      .revision = study->revision,
                      .last_id = study->last_id};
}

typedef struct {
    const kg_spec *spec;
    bool may_create, created;
} putting;

static bool put(kg_ledger *ledger, void *context)
{
    putting *self = context;
    kg_study *study = &ledger->study;
    kg_scope *scope = ledger->scope;
    const json_t *json = self->spec->json;
    if (study->state != KG_DELETED) {
        study->spec_text = kg_db_spec(ledger->db, study);
        return kg_spec_require_same(scope, kg_json_load(study->spec_text), json) ||
               kg_spec_is_same(scope, kg_json_load(kg_db_original_spec(ledger->db, study)), json);
    }
    if (!self->may_create)
        return KG_REFUSE(scope, KG_FAULT_FORBIDDEN, NULL,
                         "there is no study \"%s\", and a worker's token cannot create one; PUT it "
                         "with the full token first",
                         study->name);
    json_t *seeded = json_copy((json_t *)json);
    /* Small enough to pass unchanged through JSON tools that hold every number as a double. */
    if (!kg_is_given(json_object_get(seeded, "seed")))
        json_object_set_new(seeded, "seed", json_integer(arc4random()));
    *study = remains_of(study, KG_RUNNING);
    study->created_at = ledger->now.wall;
    adopt_spec(ledger, NULL, kg_json_dump(&scope->arena, seeded));
    self->created = true;
    return true;
}

bool kg_service_put(kg_service *service, kg_scope *scope, const char *name, const kg_spec *spec,
                    bool may_create, kg_study *study, bool *created)
{
    putting self = {.spec = spec, .may_create = may_create};
    *study = (kg_study){.name = name};
    const bool done = kg_service_write(service, scope, study, put, &self);
    *created = self.created;
    return done;
}

static bool carry_page(kg_ledger *ledger, const kg_study *before, const kg_translation *translation,
                       kg_trial_filter *filter, bool *more)
{
    kg_trial_page page;
    kg_db_list_trials(ledger->db, before, filter, &page);
    *more = page.more;
    for (size_t t = 0; t < page.trials.count; t++) {
        kg_trial_row *trial = &page.trials.rows[t];
        filter->after = trial->id;
        if (!kg_translate(ledger->scope, translation, trial))
            return false;
        if (!translation->keeps_layout)
            kg_ledger_update(ledger, trial->status, trial);
    }
    return true;
}

/* Checks every trial against the new spec, and stores it again if its numbers move. */
static bool carry_trials(kg_ledger *ledger, const kg_study *before)
{
    kg_arena *arena = &ledger->scope->arena;
    const kg_translation translation = kg_translation_make(arena, before->spec, ledger->study.spec);
    kg_trial_filter filter = {.status = KG_STATUS_UNSAID};
    ledger->best = KG_BEST_UNKNOWN;
    for (bool more = true; more;) {
        kg_mark const mark = kg_arena_mark(arena);
        if (!carry_page(ledger, before, &translation, &filter, &more))
            return false;
        kg_arena_release(arena, mark);
    }
    return true;
}

typedef struct {
    const kg_spec *spec;
    kg_study_state state;
} editing;

static bool edit(kg_ledger *ledger, void *context)
{
    const editing *self = context;
    kg_study *study = &ledger->study;
    const kg_study before = *study;
    study->spec_text = kg_db_spec(ledger->db, study);
    if (self->state != KG_STATE_UNSAID && self->state != study->state) {
        study->state = self->state;
        ledger->changed = true;
    }
    const char *text = self->spec ? kg_json_dump(&ledger->scope->arena, self->spec->json) : NULL;
    if (!text || kg_same_text(text, study->spec_text))
        return true;
    adopt_spec(ledger, self->spec, text);
    return !kg_spec_edit_reaches_trials(before.spec, self->spec) || carry_trials(ledger, &before);
}

bool kg_service_edit(kg_service *service, kg_scope *scope, kg_study *study, const kg_spec *spec,
                     kg_study_state state)
{
    return kg_service_write(service, scope, study, edit, &(editing){spec, state});
}

static bool delete_study(kg_ledger *ledger, void *context)
{
    const char *confirm = *(const char **)context;
    kg_study *study = &ledger->study;
    if (study->state == KG_DELETED)
        return kg_refuse_unknown_study(ledger->scope, study->name);
    const int64_t results = study->counts[KG_STATUS_COMPLETED] + study->counts[KG_STATUS_FAILED];
    if ((results || confirm) && !kg_same_text(confirm, study->name))
        return KG_REFUSE(ledger->scope, KG_FAULT_CONFIRMATION_NEEDED, KG_AT_QUERY("confirm"),
                         "the study holds %" PRId64 " results; to delete them for good, add "
                         "?confirm=%s",
                         results, study->name);
    kg_db_empty_study(ledger->db, study);
    *study = remains_of(study, KG_DELETED);
    ledger->changed = true;
    return true;
}

bool kg_service_delete(kg_service *service, kg_scope *scope, const char *name, const char *confirm)
{
    return kg_service_write(service, scope, &(kg_study){.name = name}, delete_study,
                            (void *)&confirm);
}
