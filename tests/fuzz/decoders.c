#include "tests/fuzz/decoders.h"

#include "api/ask.h"
#include "api/export.h"
#include "api/spec_edit.h"
#include "api/tell.h"
#include "server/study/rules.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MEMORY = 256 << 20 };

/* The study that edits and records are for. It has a variable and an output of every kind. */
static const char study[] =
    "{\"variables\": ["
    "  {\"name\": \"x\", \"type\": \"float\", \"min\": 0.001, \"max\": 9, \"scale\": \"log\"},"
    "  {\"name\": \"n\", \"type\": \"int\", \"min\": 0, \"max\": 8, \"step\": 2},"
    "  {\"name\": \"o\", \"type\": \"ordinal\", \"values\": [1, 2.5, 4]},"
    "  {\"name\": \"c\", \"type\": \"categorical\", \"values\": [\"a\", \"(+)-b\", true]},"
    "  {\"name\": \"w\", \"type\": \"float\", \"min\": 0, \"max\": 1, \"when\": {\"c\": [\"a\"]}}],"
    " \"objectives\": [{\"name\": \"y\", \"goal\": \"minimize\"}],"
    " \"constraints\": [{\"name\": \"g\", \"max\": 1}]}";

typedef struct {
    const char *decoder, *bytes;
    size_t size;
    kg_scope scope;
} input;

static void require(const kg_scope *scope, bool holds, const char *what)
{
    if (holds || scope->fault.code == KG_FAULT_TOO_LARGE)
        return;
    (void)fprintf(stderr, "%s; the last fault was: %s\n", what, scope->fault.detail);
    abort();
}

static bool read_spec(kg_scope *scope, const char *text, kg_spec *spec)
{
    json_t *json;
    return kg_json_parse(scope, text, &json) && kg_spec_decode(scope, json, spec);
}

static void store_spec(kg_scope *scope, const kg_spec *spec)
{
    kg_spec stored;
    require(scope,
            read_spec(scope, kg_json_dump(&scope->arena, spec->json), &stored) &&
                kg_spec_require_same(scope, stored.json, spec->json),
            "a stored spec does not read back");
}

static bool try_spec(kg_scope *scope, const kg_spec *present, const kg_body *body)
{
    kg_edit edit;
    const bool edits = kg_edit_decode(scope, present, body, &edit);
    if (edits && edit.spec) {
        store_spec(scope, edit.spec);
        (void)kg_translation_make(&scope->arena, present, edit.spec);
    }
    json_t *json;
    kg_spec spec;
    if (!kg_body_json(scope, body, &kg_spec_type, &json) || !kg_spec_decode(scope, json, &spec) ||
        !kg_spec_check(scope, &spec))
        return edits;
    store_spec(scope, &spec);
    return true;
}

static void store_trial(kg_scope *scope, const kg_spec *spec, kg_trial_row *trial)
{
    kg_text json = {.arena = &scope->arena}, table = {.arena = &scope->arena};
    trial->id = 1;
    kg_trial_encode(&json, spec, trial);
    require(scope, kg_json_load(json.bytes), "a trial is not shown as JSON");

    kg_table_header(&table, spec, KG_EXPORT);
    kg_table_rows(&table, spec, KG_EXPORT, &(kg_trial_list){1, trial});
    kg_tell imported = {0};
    require(
        scope,
        kg_tell_decode(scope, spec, &(kg_body){KG_BODY_CSV, table.bytes}, &(kg_flat_options){0},
                       &imported) &&
            imported.count == 1 &&
            kg_same_numbers(imported.records->said.results, trial->results, spec->outputs.count),
        "an export does not read back");
}

static bool try_records(kg_scope *scope, const kg_spec *spec, const kg_body *body)
{
    kg_ask ask;
    kg_record correction;
    const bool other = kg_ask_decode(scope, spec, body, &ask) ||
                       kg_correction_decode(scope, spec, body, &correction);
    kg_tell tell;
    if (!kg_tell_decode(scope, spec, body, &(kg_flat_options){0}, &tell))
        return other;
    for (size_t r = 0; r < tell.count; r++) {
        kg_trial_row trial;
        if (kg_rule_adopt(scope, spec, &tell.records[r], (kg_now){.wall = 1}, &trial))
            store_trial(scope, spec, &trial);
    }
    return true;
}

static bool decode(void *context)
{
    input *self = context;
    kg_scope *scope = &self->scope;
    kg_text upload = {.arena = &scope->arena};
    kg_put_bytes(&upload, self->bytes, self->size);
    kg_spec spec = {0};
    kg_body body;
    require(scope, read_spec(scope, study, &spec), "the study is not valid");
    if (!kg_body_decode(scope, &upload, NULL, NULL, &body))
        return false;
    if (strcmp(self->decoder, "spec") == 0)
        return try_spec(scope, &spec, &body);
    if (strcmp(self->decoder, "tell") == 0)
        body.format = KG_BODY_JSON;
    else
        body.format = strcmp(self->decoder, "form") == 0 ? KG_BODY_FORM : KG_BODY_CSV;
    return try_records(scope, &spec, &body);
}

static bool check_refusal(void *context)
{
    kg_scope *scope = context;
    kg_text problem = {.arena = &scope->arena};
    kg_fault_encode(&problem, &scope->fault);
    require(scope,
            *scope->fault.detail && kg_fault_kinds[scope->fault.code].status < 500 &&
                kg_json_load(problem.bytes),
            "a refusal is not a readable 4xx");
    return true;
}

bool feed_decoder(const char *decoder, const char *bytes, size_t size)
{
    input self = {decoder, bytes, size, {.arena.limit = MEMORY}};
    const bool accepted = kg_scope_try(&self.scope, decode, &self);
    if (!accepted)
        (void)kg_scope_try(&self.scope, check_refusal, &self.scope);
    kg_scope_close(&self.scope);
    return accepted;
}
