#include "api/spec_edit.h"

#include <string.h>

/* Whether a member says no more than leaving it out would. */
static bool is_default(const char *key, const json_t *value, bool in_settings)
{
    if (!kg_is_given(value) || (in_settings && kg_is_auto(value)))
        return true;
    if (json_is_string(value))
        return strcmp(key, "scale") == 0 && strcmp(json_string_value(value), "linear") == 0;
    if (!json_is_object(value))
        return json_is_array(value) && json_array_size(value) == 0;
    const bool settings = strcmp(key, "search") == 0 || strcmp(key, "model") == 0;
    const char *inner;
    json_t *member;
    json_object_foreach ((json_t *)value, inner, member)
        if (!is_default(inner, member, settings))
            return false;
    return true;
}

/* What only a study's past puts in its spec need not be sent again. */
static bool may_be_left_out(const char *key, const kg_path *at)
{
    if (!at)
        return strcmp(key, "seed") == 0;
    const bool in_variable = at->parent && kg_same_text(at->parent->key, "variables");
    return in_variable && (strcmp(key, "retired") == 0 || strcmp(key, "default") == 0);
}

static bool refuse_difference(kg_scope *scope, const json_t *held, const json_t *sent,
                              const kg_path *at)
{
    kg_arena *arena = &scope->arena;
    return KG_REFUSE(scope, KG_FAULT_SPEC_CONFLICT, at,
                     "the study exists and has %s here, where this spec has %s; PATCH the study to "
                     "change it, or choose another name",
                     held ? kg_json_show(arena, held) : "nothing",
                     sent ? kg_json_show(arena, sent) : "nothing");
}

static bool compare(kg_scope *scope, const json_t *held, const json_t *sent, const kg_path *at);

static bool compare_member(kg_scope *scope, const json_t *held, const json_t *sent, const char *key,
                           const kg_path *at)
{
    const json_t *ours = json_object_get(held, key), *theirs = json_object_get(sent, key);
    const bool settings =
        at && at->key && (strcmp(at->key, "search") == 0 || strcmp(at->key, "model") == 0);
    if (is_default(key, theirs, settings) &&
        (is_default(key, ours, settings) || may_be_left_out(key, at)))
        return true;
    return compare(scope, ours, theirs, KG_AT(at, key));
}

static bool compare_objects(kg_scope *scope, const json_t *held, const json_t *sent,
                            const kg_path *at)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)sent, key, value)
        if (!compare_member(scope, held, sent, key, at))
            return false;
    json_object_foreach ((json_t *)held, key, value)
        if (!json_object_get(sent, key) && !compare_member(scope, held, sent, key, at))
            return false;
    return true;
}

static bool compare(kg_scope *scope, const json_t *held, const json_t *sent, const kg_path *at)
{
    if (json_is_object(held) && json_is_object(sent))
        return compare_objects(scope, held, sent, at);
    if (json_is_array(held) && json_is_array(sent)) {
        for (size_t i = 0; i < json_array_size(held) || i < json_array_size(sent); i++)
            if (!compare(scope, json_array_get(held, i), json_array_get(sent, i),
                         KG_AT_ITEM(at, i)))
                return false;
        return true;
    }
    const bool reals =
        json_is_number(held) && json_is_number(sent) && (json_is_real(held) || json_is_real(sent));
    return (reals ? json_number_value(held) == json_number_value(sent) : json_equal(held, sent)) ||
           refuse_difference(scope, held, sent, at);
}

bool kg_spec_require_same(kg_scope *scope, const json_t *held, const json_t *sent)
{
    return compare(scope, held, sent, NULL);
}

bool kg_spec_is_same(kg_scope *scope, const json_t *held, const json_t *sent)
{
    const kg_fault earlier = scope->fault;
    const bool same = compare(scope, held, sent, NULL);
    scope->fault = earlier;
    return same;
}
