#include "api/tell.h"

#include "api/flat.h"
#include "api/sheet.h"

typedef struct {
    const json_t *trials, *ignored;
} batch_wire;

const kg_type kg_batch_type = {
    "Batch",
    (const kg_field[]){
        {KG_FIELD("trials", KG_F_LIST, batch_wire, trials), .required = true, .min = 1,
         .max = KG_MOST_TRIALS, .type = &kg_record_type, .help = "A list of records."},
        {KG_FIELD("next", KG_F_ANY, batch_wire, ignored), .schema = "{}",
         .help = "Part of an export; ignored."},
        {KG_FIELD("revision", KG_F_ANY, batch_wire, ignored), .schema = "{}",
         .help = "Part of an export; ignored."},
        {0},
    },
};

const kg_type kg_receipt_type = {
    "Receipt",
    (const kg_field[]){
        {KG_REPLY("trials", KG_F_LIST), .type = &kg_trial_type,
         .help = "The trial of each record, in order. Rows left blank have none."},
        {KG_REPLY("duplicates", KG_F_INTEGER), .help = "How many records were repeats."},
        {KG_REPLY("warnings", KG_F_LIST), .schema = KG_TEXT_SCHEMA, .help = "Worth a look."},
        {KG_REPLY("revision", KG_F_INTEGER), .help = "The study's revision."},
        {0},
    },
};

const kg_type kg_trial_page_type = {
    "TrialPage",
    (const kg_field[]){
        {KG_REPLY("trials", KG_F_LIST), .type = &kg_trial_type, .help = "In order of id."},
        {KG_REPLY("next", KG_F_INTEGER), .nullable = true, .help = "`after` for the next page."},
        {KG_REPLY("revision", KG_F_INTEGER), .help = "The study's revision."},
        {0},
    },
};

static const kg_path whole_body = {.step = KG_IN_BODY};
static const kg_path whole_form = {.step = KG_IN_FORM};

static bool decode_list(kg_scope *scope, const kg_spec *spec, const json_t *list, const kg_path *at,
                        kg_tell *tell)
{
    tell->count = json_array_size(list);
    if (!kg_records_afford(scope, spec, tell->count))
        return false;
    tell->records = KG_NEW(&scope->arena, kg_record, tell->count);
    for (size_t r = 0; r < tell->count; r++)
        if (!kg_record_decode(scope, spec, &kg_record_type, json_array_get(list, r),
                              KG_AT_ITEM(at, r), &tell->records[r]))
            return false;
    return true;
}

static bool decode_one(kg_scope *scope, const kg_spec *spec, const json_t *json, const kg_path *at,
                       kg_tell *tell)
{
    tell->count = 1;
    tell->records = KG_NEW(&scope->arena, kg_record, 1);
    return kg_record_decode(scope, spec, &kg_record_type, json, at, tell->records);
}

static bool decode_json(kg_scope *scope, const kg_spec *spec, const char *text, kg_tell *tell)
{
    static const kg_path in_batch = {.step = KG_IN_MEMBER, .key = "trials"};
    json_t *json;
    batch_wire batch;
    if (!kg_json_parse(scope, text, &json))
        return false;
    if (json_is_array(json))
        return decode_list(scope, spec, json, NULL, tell);
    if (!json_object_get(json, "trials"))
        return decode_one(scope, spec, json, &whole_body, tell);
    return kg_decode(scope, &kg_batch_type, json, NULL, &batch) &&
           decode_list(scope, spec, batch.trials, &in_batch, tell);
}

static bool decode_records(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                           const kg_flat_options *options, kg_tell *tell)
{
    json_t *json;
    switch (body->format) {
    case KG_BODY_JSON:
        return decode_json(scope, spec, body->text, tell);
    case KG_BODY_FORM:
        return kg_flat_form(scope, spec, body->text, options, &tell->warnings, &json) &&
               decode_one(scope, spec, json, &whole_form, tell);
    case KG_BODY_CSV:
        return kg_sheet_decode(scope, spec, body->text, options, tell);
    case KG_BODY_EMPTY:
        break;
    }
    return true;
}

bool kg_tell_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                    const kg_flat_options *options, kg_tell *tell)
{
    *tell = (kg_tell){0};
    return decode_records(scope, spec, body, options, tell) &&
           (tell->count > 0 ||
            KG_REFUSE(scope, KG_FAULT_MISSING, NULL,
                      "the body holds no records; send {\"id\": 1, \"results\": {...}}, a form, or "
                      "CSV with rows under its header"));
}

bool kg_correction_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body,
                          kg_record *correction)
{
    const bool flat = body->format == KG_BODY_FORM;
    json_t *json;
    /* A correction's reply has no warnings, so a form's unknown field is refused. */
    return (flat ? kg_flat_form(scope, spec, body->text, &(kg_flat_options){0}, NULL, &json)
                 : kg_json_parse(scope, body->text, &json)) &&
           kg_record_decode(scope, spec, &kg_correction_type, json,
                            flat ? &whole_form : &whole_body, correction);
}

static void put_warnings(kg_text *out, const kg_warnings *warnings)
{
    kg_put_char(out, '[');
    for (size_t w = 0; w < warnings->count && w < KG_WARNINGS_KEPT; w++) {
        kg_json_item(out);
        kg_json_string(out, warnings->texts[w]);
    }
    if (warnings->count > KG_WARNINGS_KEPT) {
        kg_json_item(out);
        kg_json_string(out,
                       kg_format(out->arena, "and %zu more", warnings->count - KG_WARNINGS_KEPT));
    }
    kg_put_char(out, ']');
}

void kg_receipt_encode(kg_text *out, const kg_spec *spec, const kg_receipt *receipt)
{
    kg_trials_encode(out, spec, &receipt->trials);
    kg_json_put_integer(out, "duplicates", (int64_t)receipt->duplicates);
    kg_json_key(out, "warnings");
    put_warnings(out, &receipt->warnings);
    kg_json_put_integer(out, "revision", receipt->revision);
    kg_put_char(out, '}');
}

void kg_trial_page_encode(kg_text *out, const kg_spec *spec, const kg_trial_page *page)
{
    const kg_trial_list *trials = &page->trials;
    kg_trials_encode(out, spec, trials);
    kg_json_key(out, "next");
    kg_json_raw(out, page->more ? kg_number_text((double)trials->rows[trials->count - 1].id).text
                                : NULL);
    kg_json_put_integer(out, "revision", page->revision);
    kg_put_char(out, '}');
}
