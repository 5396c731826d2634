#include "api/study.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 128 };

const char *const kg_state_names[] = {"running", "paused", NULL};

static const kg_type counts_type = {
    "Counts",
    (const kg_field[]){
        {KG_REPLY("pending", KG_F_INTEGER), .help = "Trials that wait for a result."},
        {KG_REPLY("completed", KG_F_INTEGER), .help = "Trials with a result."},
        {KG_REPLY("failed", KG_F_INTEGER), .help = "Trials that could give none."},
        {KG_REPLY("expired", KG_F_INTEGER), .help = "Trials whose lease ran out."},
        {KG_REPLY("cancelled", KG_F_INTEGER), .help = "Trials that were withdrawn."},
        {0},
    },
};

const kg_type kg_study_type = {
    "Status",
    (const kg_field[]){
        {KG_REPLY("name", KG_F_TEXT), .help = "The study's name."},
        {KG_REPLY("state", KG_F_CHOICE), .choices = kg_state_names,
         .help = "Whether it answers asks."},
        {KG_REPLY("revision", KG_F_INTEGER), .help = "Rises with every change."},
        {.name = "spec", .kind = KG_F_OBJECT, .type = &kg_spec_type, .help = "Left out of lists."},
        {KG_REPLY("counts", KG_F_OBJECT), .type = &counts_type, .help = "Trials, by status."},
        {KG_REPLY("best", KG_F_OBJECT), .nullable = true, .type = &kg_trial_type,
         .help = "The best completed trial that is within the bounds and measured feasible."},
        {KG_REPLY("created_at", KG_F_TIME), .help = "When the study was created."},
        {KG_REPLY("last_tell_at", KG_F_TIME), .nullable = true, .help = "When it was last told."},
        {0},
    },
};

const kg_type kg_study_page_type = {
    "StudyPage",
    (const kg_field[]){
        {KG_REPLY("studies", KG_F_LIST), .type = &kg_study_type, .help = "In order of name."},
        {KG_REPLY("next", KG_F_TEXT), .nullable = true, .help = "`after` for the next page."},
        {KG_REPLY("revision", KG_F_INTEGER), .help = "Rises with every change to any study."},
        {0},
    },
};

bool kg_study_name_check(kg_scope *scope, const char *name)
{
    bool valid = isalnum((unsigned char)*name) && strlen(name) <= LONGEST_NAME;
    for (const char *c = name; valid && *c; c++)
        valid = isalnum((unsigned char)*c) || strchr("._-", *c);
    return valid || KG_REFUSE(scope, KG_FAULT_INVALID, NULL,
                              "a study's name is up to %d letters, digits, dots, hyphens and "
                              "underscores, and starts with a letter or a digit",
                              LONGEST_NAME);
}

size_t kg_study_size(const kg_study *study)
{
    int64_t size = 0;
    for (size_t s = 0; s < KG_STATUSES; s++)
        size += study->counts[s];
    return (size_t)size;
}

void kg_study_encode(kg_text *out, const kg_study *study)
{
    kg_put_char(out, '{');
    kg_json_put_string(out, "name", study->name);
    kg_json_put_string(out, "state", kg_state_names[study->state]);
    kg_json_put_integer(out, "revision", study->revision);
    if (study->spec_text) {
        kg_json_key(out, "spec");
        kg_put(out, study->spec_text);
    }
    kg_json_key(out, "counts");
    kg_put_char(out, '{');
    for (size_t s = 0; s < KG_STATUSES; s++)
        kg_json_put_integer(out, kg_status_names[s], study->counts[s]);
    kg_put_char(out, '}');
    kg_json_key(out, "best");
    kg_json_raw(out, study->best);
    kg_json_key(out, "created_at");
    kg_json_time(out, study->created_at);
    kg_json_key(out, "last_tell_at");
    kg_json_time(out, study->last_tell_at);
    kg_put_char(out, '}');
}

void kg_study_page_encode(kg_text *out, const kg_study_page *page)
{
    kg_put(out, "{\"studies\":[");
    for (size_t s = 0; s < page->count; s++) {
        kg_json_item(out);
        kg_study_encode(out, &page->studies[s]);
    }
    kg_put_char(out, ']');
    kg_json_put_string(out, "next", page->more ? page->studies[page->count - 1].name : NULL);
    kg_json_put_integer(out, "revision", page->revision);
    kg_put_char(out, '}');
}
