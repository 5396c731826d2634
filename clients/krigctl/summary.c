#include "clients/krigctl/summary.h"

#include <ctype.h>

enum { BAR_WIDTH = 20 };

const char *kc_value_text(kg_arena *arena, const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : kg_json_dump(arena, value);
}

/* Names and notes are anybody's text, and must not steer the terminal. */
static void put_plain(kg_text *out, const char *text)
{
    for (; *text; text++)
        kg_put_bytes(out, iscntrl((unsigned char)*text) ? " " : text, 1);
}

static void put_member(kg_text *out, const char *before, const json_t *object, const char *key)
{
    kg_put(out, before);
    put_plain(out, kc_value_text(out->arena, json_object_get(object, key)));
}

static void put_pairs(kg_text *out, const json_t *trial, const char *part)
{
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(trial, part), name, value)
        put_plain(out, kg_format(out->arena, " %s=%s", name, kc_value_text(out->arena, value)));
}

static void put_counts(kg_text *out, const json_t *status)
{
    const char *name;
    json_t *count;
    json_object_foreach (json_object_get(status, "counts"), name, count)
        if (json_integer_value(count))
            kg_put(out, kg_format(out->arena, ", %lld %s", json_integer_value(count), name));
}

static json_int_t count_of(const json_t *status, const char *name)
{
    return json_integer_value(json_object_get(json_object_get(status, "counts"), name));
}

static json_int_t budget_of(const json_t *status)
{
    return json_integer_value(json_object_get(json_object_get(status, "spec"), "budget"));
}

const char *kc_describe_trial(kg_arena *arena, const json_t *trial)
{
    kg_text out = {.arena = arena};
    put_member(&out, "trial ", trial, "id");
    put_member(&out, " ", trial, "status");
    kg_put_char(&out, ':');
    put_pairs(&out, trial, "results");
    kg_put(&out, " at");
    put_pairs(&out, trial, "params");
    if (json_is_string(json_object_get(trial, "note")))
        put_member(&out, "; ", trial, "note");
    return out.bytes;
}

const char *kc_describe_study(kg_arena *arena, const json_t *status)
{
    kg_text out = {.arena = arena};
    put_member(&out, "", status, "name");
    put_member(&out, ": ", status, "state");
    if (budget_of(status))
        kg_put(&out, kg_format(arena, ", budget %lld", budget_of(status)));
    put_counts(&out, status);
    const json_t *best = json_object_get(status, "best");
    if (json_is_object(best)) {
        kg_put(&out, "\n  best:");
        put_pairs(&out, best, "results");
        put_member(&out, " (trial ", best, "id");
        kg_put(&out, ")\n    at:");
        put_pairs(&out, best, "params");
    }
    return out.bytes;
}

const char *kc_describe_progress(kg_arena *arena, const json_t *status)
{
    kg_text out = {.arena = arena};
    const json_int_t budget = budget_of(status);
    const json_int_t done = count_of(status, "completed") + count_of(status, "failed");
    if (budget) {
        kg_put_char(&out, '[');
        for (json_int_t cell = 1; cell <= BAR_WIDTH; cell++)
            kg_put_char(&out, cell * budget <= done * BAR_WIDTH ? '#' : '.');
        kg_put(&out, kg_format(arena, "] %lld/%lld", done, budget));
    } else {
        kg_put(&out, kg_format(arena, "%lld done", done));
    }
    kg_put(&out, kg_format(arena, ", %lld running", count_of(status, "pending")));
    const json_t *best = json_object_get(status, "best");
    if (json_is_object(best)) {
        kg_put(&out, ", best");
        put_pairs(&out, best, "results");
    }
    return out.bytes;
}
