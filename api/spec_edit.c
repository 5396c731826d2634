#include "api/spec_edit.h"

#include "api/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NAMED_SCHEMA "{\"type\":\"object\",\"required\":[\"name\"]}"
#define SPEC_KEY(key, field_kind, ...)                            \
    {                                                             \
        KG_FIELD(key, field_kind, edit_wire, unused), __VA_ARGS__ \
    }
#define NAMED_LIST(key) \
    SPEC_KEY(key, KG_F_LIST, .schema = NAMED_SCHEMA, .help = "Entries are merged by name.")
#define REPLACED(key, field_kind, ...) \
    SPEC_KEY(key, field_kind, .help = "Replaced; null removes it.", __VA_ARGS__)

/* Only the shapes are checked here. The spec that results is checked in full. */
typedef struct {
    kg_study_state state;
    union {
        const json_t *json;
        double number;
        int64_t integer;
    } unused;
} edit_wire;

const kg_type kg_edit_type = {
    "Edit",
    (const kg_field[]){
        {KG_FIELD("state", KG_F_CHOICE, edit_wire, state), .choices = kg_state_names,
         .help = "A paused study takes tells, but answers no asks."},
        NAMED_LIST("variables"),
        NAMED_LIST("objectives"),
        NAMED_LIST("constraints"),
        NAMED_LIST("outputs"),
        REPLACED("linear_constraints", KG_F_LIST, .schema = "{\"type\":\"object\"}"),
        REPLACED("exclude", KG_F_LIST, .schema = "{\"type\":\"object\"}"),
        SPEC_KEY("seed", KG_F_INTEGER, .help = "Replaced."),
        REPLACED("budget", KG_F_INTEGER, .positive = true),
        REPLACED("max_pending", KG_F_INTEGER, .positive = true),
        REPLACED("lease_seconds", KG_F_NUMBER, .positive = true),
        SPEC_KEY("search", KG_F_OBJECT, .type = &kg_search_type, .help = "Merged by key."),
        SPEC_KEY("model", KG_F_OBJECT, .type = &kg_model_type, .help = "Merged by key."),
        {0},
    },
};

/* RFC 7396. */
static void merge_member(json_t *target, const char *key, json_t *patch)
{
    if (json_is_null(patch)) {
        json_object_del(target, key);
        return;
    }
    /* A condition is one value: merging two would silently demand both. */
    if (!json_is_object(patch) || strcmp(key, "when") == 0) {
        json_object_set(target, key, patch);
        return;
    }
    if (!json_is_object(json_object_get(target, key)))
        json_object_set_new(target, key, json_object());
    const char *inner;
    json_t *value;
    json_object_foreach (patch, inner, value)
        merge_member(json_object_get(target, key), inner, value);
}

static size_t index_by_name(const json_t *list, const json_t *name)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_object_get(json_array_get(list, i), "name"), name))
            return i;
    return KG_NOWHERE;
}

/* Naming an output in another list changes its role, and it takes only its model along. */
static void move_output(json_t *spec, const json_t *name, json_t *entry)
{
    for (const char *const *key = kg_output_lists; *key; key++) {
        json_t *list = json_object_get(spec, *key);
        const size_t index = index_by_name(list, name);
        if (index != KG_NOWHERE) {
            json_object_set(entry, "model", json_object_get(json_array_get(list, index), "model"));
            json_array_remove(list, index);
        }
    }
}

static bool merge_named(kg_scope *scope, json_t *spec, const char *key, const json_t *patches)
{
    if (json_array_size(patches) > KG_MOST_VARIABLES)
        return KG_REFUSE(scope, KG_FAULT_LIMIT, KG_AT(NULL, key), "the limit is %d entries",
                         KG_MOST_VARIABLES);
    if (!json_is_array(json_object_get(spec, key)))
        json_object_set_new(spec, key, json_array());
    json_t *list = json_object_get(spec, key);
    for (size_t p = 0; p < json_array_size(patches); p++) {
        json_t *patch = json_array_get(patches, p);
        const json_t *name = json_object_get(patch, "name");
        if (!json_is_string(name))
            return KG_REFUSE(scope, KG_FAULT_MISSING,
                             KG_AT(KG_AT_ITEM(KG_AT(NULL, key), p), "name"),
                             "entries are merged by name, so each needs one");
        json_t *entry = json_array_get(list, index_by_name(list, name));
        if (!entry) {
            entry = json_object();
            if (kg_word_index(kg_output_lists, key) >= 0)
                move_output(spec, name, entry);
            json_array_append_new(list, entry);
        }
        const char *member;
        json_t *value;
        json_object_foreach (patch, member, value)
            merge_member(entry, member, value);
    }
    return true;
}

static bool merge_spec(kg_scope *scope, json_t *spec, json_t *patch)
{
    const char *key;
    json_t *value;
    json_object_foreach (patch, key, value) {
        const bool named =
            strcmp(key, "variables") == 0 || kg_word_index(kg_output_lists, key) >= 0;
        if (named && json_is_array(value)) {
            if (!merge_named(scope, spec, key, value))
                return false;
        } else if (strcmp(key, "seed") != 0 || kg_is_given(value)) {
            merge_member(spec, key, value);
        }
    }
    return true;
}

typedef struct {
    const json_t *value;
    double natural; /* under the old spec */
    double after;   /* the live level that it follows under the new one, or -1 */
    bool live;
} old_level;

static int by_natural(const void *a, const void *b)
{
    const double x = ((const old_level *)a)->natural, y = ((const old_level *)b)->natural;
    return (x > y) - (x < y);
}

static int by_place(const void *a, const void *b)
{
    const double x = ((const old_level *)a)->after, y = ((const old_level *)b)->after;
    return x != y ? (x > y) - (x < y) : by_natural(a, b);
}

/* The last of a rising list of numbers that is below a value, or NaN if there is no such order. */
static double place_by_value(const json_t *values, const json_t *value)
{
    double after = -1, previous = -INFINITY;
    for (size_t l = 0; l < json_array_size(values); l++) {
        const json_t *level = json_array_get(values, l);
        if (!json_is_number(value) || !json_is_number(level) ||
            json_number_value(level) <= previous)
            return NAN;
        previous = json_number_value(level);
        after = previous < json_number_value(value) ? (double)l : after;
    }
    return after;
}

/* The old levels in their old order, each with where it lies among the new values. */
static old_level *place_levels(kg_arena *arena, const kg_levels *before, const json_t *values)
{
    kg_names live = kg_names_make(arena, json_array_size(values));
    for (size_t l = 0; l < json_array_size(values); l++) {
        const char *text = kg_level_text(arena, json_array_get(values, l));
        (void)kg_names_add(arena, &live, text ? text : "");
    }
    const size_t count = before->texts.count;
    old_level *levels = KG_NEW(arena, old_level, count);
    for (size_t l = 0; l < count; l++) {
        const size_t index = kg_names_find(&live, before->texts.names[l]);
        levels[l] =
            (old_level){before->values[l], before->naturals[l], (double)index, index != KG_NOWHERE};
    }
    qsort(levels, count, sizeof *levels, by_natural);
    for (size_t l = 0; l < count; l++) {
        if (!levels[l].live)
            levels[l].after = place_by_value(values, levels[l].value);
        if (isnan(levels[l].after))
            levels[l].after = l ? levels[l - 1].after : -1;
    }
    return levels;
}

/* Lists in a variable the levels that it has lost, so that their trials stay readable. */
static void retire_levels(kg_arena *arena, const kg_levels *before, json_t *variable)
{
    const json_t *values = json_object_get(variable, "values");
    const bool ordinal =
        kg_same_text(json_string_value(json_object_get(variable, "type")), "ordinal");
    const size_t count = json_is_array(values) ? before->texts.count : 0;
    old_level *levels = place_levels(arena, before, values);
    if (ordinal)
        qsort(levels, count, sizeof *levels, by_place);
    size_t lost = 0;
    for (size_t l = 0; l < count; l++)
        lost += !levels[l].live;

    json_t *retired = json_array();
    for (size_t l = 0; l < count; l++) {
        if (levels[l].live)
            continue;
        json_t *entry = json_object();
        json_object_set_new(entry, "value", json_deep_copy(levels[l].value));
        json_array_append_new(retired, entry);
        const double fraction = (double)json_array_size(retired) / (double)(lost + 1);
        if (ordinal)
            json_object_set_new(entry, "position", json_real(levels[l].after + fraction));
    }
    merge_member(variable, "retired", lost ? retired : json_null());
}

bool kg_edit_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body, kg_edit *edit)
{
    edit_wire wire = {.state = KG_STATE_UNSAID};
    json_t *patch;
    if (!kg_body_json(scope, body, &kg_edit_type, &patch) ||
        !kg_decode(scope, &kg_edit_type, patch, NULL, &wire))
        return false;
    *edit = (kg_edit){.state = wire.state};
    json_object_del(patch, "state");
    if (json_object_size(patch) == 0)
        return true;

    json_t *json = json_deep_copy(spec->json);
    if (!merge_spec(scope, json, patch))
        return false;
    /* Variables are only ever appended, so each old one is still at its index. */
    for (size_t v = 0; v < spec->variables.count; v++) {
        json_t *variable = json_array_get(json_object_get(json, "variables"), v);
        const json_t *old = json_array_get(json_object_get(spec->json, "variables"), v);
        if (spec->levels[v].texts.count && variable && !json_equal(variable, old))
            retire_levels(&scope->arena, &spec->levels[v], variable);
    }
    kg_spec *edited = KG_NEW(&scope->arena, kg_spec, 1);
    edit->spec = edited;
    return kg_spec_decode(scope, json, edited) && kg_spec_check(scope, edited);
}

bool kg_spec_edit_reaches_trials(const kg_spec *before, const kg_spec *after)
{
    static const char *const harmless[] = {"seed",          "budget", "max_pending",
                                           "lease_seconds", "search", NULL};
    for (const kg_field *field = kg_spec_type.fields; field->name; field++) {
        const json_t *a = json_object_get(before->json, field->name);
        const json_t *b = json_object_get(after->json, field->name);
        if ((a || b) && !json_equal(a, b) && kg_word_index(harmless, field->name) < 0)
            return true;
    }
    return false;
}
