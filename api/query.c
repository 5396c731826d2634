#include "api/query.h"

#include <string.h>

enum { LARGEST_PAGE = 100000, LONGEST_WAIT = 3600 };

static const char *const format_names[] = {"json", "csv", NULL};
static const char *const mark_names[] = {"auto", "point", "comma", NULL};

#define FIELD(key, kind, member, ...)                      \
    {                                                      \
        KG_FIELD(key, kind, kg_query, member), __VA_ARGS__ \
    }
#define FORMAT                                                    \
    FIELD("format", KG_F_CHOICE, format, .choices = format_names, \
          .help = "Overrides the Accept header.")
#define CHARSET FIELD("charset", KG_F_TEXT, charset, .help = "The body's encoding, if not UTF-8.")
#define LIMIT                                                        \
    FIELD("limit", KG_F_COUNT, limit, .min = 1, .max = LARGEST_PAGE, \
          .help = "The size of a page; 1,000 by default.")
#define WAIT                                                          \
    FIELD("since", KG_F_INTEGER, wait.since, .max = KG_LARGEST_WHOLE, \
          .help = "The revision that `wait` waits to get past."),     \
        FIELD("wait", KG_F_NUMBER, wait.seconds, .max = LONGEST_WAIT, \
              .help = "How many seconds to wait for a change.")

const kg_type kg_no_query = {.fields = (const kg_field[]){{0}}};
const kg_type kg_body_query = {.fields = (const kg_field[]){CHARSET, {0}}};
const kg_type kg_status_query = {.fields = (const kg_field[]){WAIT, {0}}};
const kg_type kg_ask_query = {.fields = (const kg_field[]){FORMAT, CHARSET, {0}}};

static const kg_field list_fields[] = {
    FIELD("after", KG_F_TEXT, after_study, .help = "The `next` of the page before."),
    LIMIT,
    WAIT,
    {0},
};
const kg_type kg_list_query = {.fields = list_fields};

static const kg_field delete_fields[] = {
    FIELD("confirm", KG_F_TEXT, confirm, .help = "The study's name; needed if it holds results."),
    {0},
};
const kg_type kg_delete_query = {.fields = delete_fields};

static const kg_field tell_fields[] = {
    FIELD("dry_run", KG_F_FLAG, dry_run, .help = "Report what would happen, and store nothing."),
    FIELD("ignore", KG_F_LIST, flat.ignore, .schema = KG_TEXT_SCHEMA,
          .help = "A column to skip. May be repeated."),
    FIELD("decimal", KG_F_CHOICE, flat.decimal, .choices = mark_names,
          .help = "The decimal mark, for numbers such as 1,234 that do not show it."),
    CHARSET,
    {0},
};
const kg_type kg_tell_query = {.fields = tell_fields};

static const kg_field trials_fields[] = {
    FIELD("after", KG_F_INTEGER, trials.after, .max = KG_LARGEST_ID,
          .help = "Only ids above this: the `next` of the page before."),
    LIMIT,
    FIELD("status", KG_F_CHOICE, trials.status, .choices = kg_status_names,
          .help = "Only trials in this state."),
    FIELD("worker", KG_F_TEXT, trials.worker, .help = "Only this worker's trials."),
    FIELD("since", KG_F_INTEGER, trials.since, .max = KG_LARGEST_WHOLE,
          .help = "Only trials that changed after this revision."),
    FORMAT,
    {0},
};
const kg_type kg_trials_query = {.fields = trials_fields};

static bool is_list(const kg_type *type, const char *key)
{
    for (const kg_field *field = type->fields; field->name; field++)
        if (field->kind == KG_F_LIST && strcmp(field->name, key) == 0)
            return true;
    return false;
}

void kg_query_add(const kg_type *type, json_t *parameters, const char *key, const char *text)
{
    if (!is_list(type, key)) {
        json_object_set_new_nocheck(parameters, key, kg_field_from_text(type, key, text));
        return;
    }
    if (!json_object_get(parameters, key))
        json_object_set_new(parameters, key, json_array());
    json_array_append_new(json_object_get(parameters, key), json_string_nocheck(text));
}

bool kg_query_decode(kg_scope *scope, const kg_type *type, const json_t *parameters,
                     kg_query *query)
{
    *query =
        (kg_query){.format = KG_FORMAT_UNSAID, .trials.status = KG_STATUS_UNSAID, .wait.since = -1};
    return kg_decode(scope, type, parameters, &(kg_path){.step = KG_IN_QUERY}, query);
}
