#include "api/record.h"

#include "api/ask.h"
#include "api/number.h"

#include <math.h>

typedef struct {
    kg_trial_row said;
    const json_t *params, *asked, *results, *errors, *gradients, *extra, *ignored;
} record_wire;

#define NULLABLE_VALUE_SCHEMA "{\"type\":[\"number\",\"string\",\"boolean\",\"null\"]}"
#define NULLABLE_NUMBER_SCHEMA "{\"type\":[\"number\",\"null\"]}"

#define CORRECTABLE_FIELDS                                                                         \
    {KG_FIELD("params", KG_F_MAP, record_wire, params), .schema = NULLABLE_VALUE_SCHEMA,           \
     .help = "The settings that were run. For a known trial, only those that differ."},            \
        {KG_FIELD("results", KG_F_MAP, record_wire, results),                                      \
         .schema = "{\"type\":[\"number\",\"string\",\"null\"]}",                                  \
         .help = "By output. Null is not measured; \"nan\" or \"inf\" fails the trial."},          \
        {KG_FIELD("status", KG_F_CHOICE, record_wire, said.status), .choices = kg_status_names,    \
         .help = "Follows from the results if absent."},                                           \
        {KG_FIELD("errors", KG_F_MAP, record_wire, errors), .schema = NULLABLE_NUMBER_SCHEMA,      \
         .help = "Standard errors, by output."},                                                   \
        {KG_FIELD("gradients", KG_F_MAP, record_wire, gradients),                                  \
         .schema = KG_MAP_SCHEMA(NULLABLE_NUMBER_SCHEMA), .help = "By output, then by variable."}, \
        {KG_FIELD("note", KG_F_TEXT, record_wire, said.note), .help = "A remark."},                \
    {                                                                                              \
        KG_FIELD("extra", KG_F_ANY, record_wire, extra), .schema = "{}",                           \
                                                         .help = "Anything else worth keeping."    \
    }

#define IGNORED_FIELD(key)                                                                   \
    {                                                                                        \
        KG_FIELD(key, KG_F_ANY, record_wire, ignored), .schema = "{}",                       \
                                                       .help = "Part of an export; ignored." \
    }

const kg_type kg_record_type = {
    "Record",
    (const kg_field[]){
        {KG_FIELD("id", KG_F_INTEGER, record_wire, said.id), .min = 1, .max = KG_LARGEST_WHOLE,
         .help = "The trial that was asked."},
        CORRECTABLE_FIELDS,
        {KG_FIELD("key", KG_F_TEXT, record_wire, said.key), .min = 1, .max = KG_LONGEST_LABEL,
         .help = "A second record with the same key is a repeat."},
        {KG_FIELD("worker", KG_F_TEXT, record_wire, said.worker), .min = 1, .max = KG_LONGEST_LABEL,
         .help = "A label for who ran it."},
        {KG_FIELD("created_at", KG_F_TIME, record_wire, said.created_at),
         .help = "Marks an exported trial, whose id counts only if this time matches."},
        {KG_FIELD("completed_at", KG_F_TIME, record_wire, said.completed_at),
         .help = "Kept when an export is imported."},
        {KG_FIELD("origin", KG_F_CHOICE, record_wire, said.origin), .choices = kg_origin_names,
         .help = "Kept when an export is imported."},
        {KG_FIELD("asked", KG_F_MAP, record_wire, asked), .schema = KG_VALUE_SCHEMA,
         .help = "Kept when an export is imported."},
        IGNORED_FIELD("feasible"),
        IGNORED_FIELD("predicted"),
        IGNORED_FIELD("history"),
        {0},
    },
};

const kg_type kg_correction_type = {"Correction", (const kg_field[]){CORRECTABLE_FIELDS, {0}}};

static bool decode_results(kg_scope *scope, const kg_spec *spec, const json_t *json,
                           kg_record *record)
{
    double *results = kg_nans(&scope->arena, spec->outputs.count);
    bool *named = KG_NEW(&scope->arena, bool, spec->outputs.count);
    record->said.results = results;
    record->named = named;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)json, name, value) {
        const kg_path *at = KG_AT(KG_AT(&record->at, "results"), name);
        size_t o;
        if (!kg_names_require(scope, &spec->outputs, "an output", name, at, &o))
            return false;
        named[o] = true;
        if (json_is_string(value) && kg_spells_non_finite(json_string_value(value)))
            record->diverged = true;
        else if (json_is_number(value))
            results[o] = json_number_value(value);
        else if (!json_is_null(value))
            return kg_expected(scope, "a number, null if not measured, or nan if the trial failed",
                               value, at);
    }
    return true;
}

/* A diverged run's errors and gradients are NaN too, and must not cost it its record. */
static bool decode_detail(kg_scope *scope, const json_t *value, const kg_path *at, double *number)
{
    const bool unknown = json_is_null(value) ||
                         (json_is_string(value) && kg_spells_non_finite(json_string_value(value)));
    return unknown || kg_decode_number(scope, value, at, number);
}

static bool decode_errors(kg_scope *scope, const kg_spec *spec, const json_t *json,
                          kg_record *record)
{
    double *errors = kg_nans(&scope->arena, spec->outputs.count);
    record->said.errors = errors;
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)json, name, value) {
        const kg_path *at = KG_AT(KG_AT(&record->at, "errors"), name);
        size_t o;
        if (!kg_names_require(scope, &spec->outputs, "an output", name, at, &o) ||
            !decode_detail(scope, value, at, &errors[o]))
            return false;
        if (errors[o] < 0)
            return kg_expected(scope, "a standard error of 0 or more", value, at);
    }
    return true;
}

static bool decode_slopes(kg_scope *scope, const kg_spec *spec, const json_t *json,
                          const kg_path *at, double *slopes)
{
    if (kg_is_given(json) && !json_is_object(json))
        return kg_expected(scope, "an object that maps variables to derivatives", json, at);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)json, name, value) {
        const kg_path *here = KG_AT(at, name);
        size_t v;
        if (!kg_names_require(scope, &spec->variables, "a variable", name, here, &v) ||
            !decode_detail(scope, value, here, &slopes[v]))
            return false;
        if (!isnan(slopes[v]) && kg_has_levels(&spec->problem.space.variables[v]))
            return KG_REFUSE(scope, KG_FAULT_INVALID, here,
                             "\"%.80s\" has levels, so there is no derivative by it; leave it out",
                             name);
    }
    return true;
}

static bool decode_gradients(kg_scope *scope, const kg_spec *spec, const json_t *json,
                             kg_record *record)
{
    const size_t width = spec->variables.count;
    double *gradients = kg_nans(&scope->arena, spec->outputs.count * width);
    record->said.gradients = gradients;
    const char *name;
    json_t *slopes;
    json_object_foreach ((json_t *)json, name, slopes) {
        const kg_path *at = KG_AT(KG_AT(&record->at, "gradients"), name);
        size_t o;
        if (!kg_names_require(scope, &spec->outputs, "an output", name, at, &o) ||
            !decode_slopes(scope, spec, slopes, at, gradients + o * width))
            return false;
    }
    return true;
}

static bool decode_points(kg_scope *scope, const kg_spec *spec, const record_wire *wire,
                          kg_record *record)
{
    const size_t width = spec->variables.count;
    double *point = kg_nans(&scope->arena, width);
    double *asked = wire->asked ? kg_nans(&scope->arena, width) : NULL;
    record->said.point = point;
    record->said.asked = asked;
    return (!wire->params ||
            kg_params_overlay(scope, spec, wire->params, KG_AT(&record->at, "params"), point)) &&
           (!asked ||
            kg_point_decode(scope, spec, wire->asked, KG_AT(&record->at, "asked"), asked));
}

bool kg_record_decode(kg_scope *scope, const kg_spec *spec, const kg_type *type, const json_t *json,
                      const kg_path *at, kg_record *record)
{
    kg_arena *arena = &scope->arena;
    record_wire wire = {.said = {.status = KG_STATUS_UNSAID, .origin = KG_ORIGIN_USER}};
    if (!kg_decode(scope, type, json, at, &wire))
        return false;
    *record = (kg_record){.at = *at, .said = wire.said};
    record->said.worker = kg_copy_text(arena, wire.said.worker);
    record->said.key = kg_copy_text(arena, wire.said.key);
    record->said.note = kg_copy_text(arena, wire.said.note);
    record->said.extra = wire.extra ? kg_json_dump(arena, wire.extra) : NULL;
    return decode_points(scope, spec, &wire, record) &&
           decode_results(scope, spec, wire.results, record) &&
           (!wire.errors || decode_errors(scope, spec, wire.errors, record)) &&
           (!wire.gradients || decode_gradients(scope, spec, wire.gradients, record));
}

bool kg_records_afford(kg_scope *scope, const kg_spec *spec, size_t count)
{
    enum { PADDING = 192 }; /* of the arrays that a record points to */
    const size_t numbers = spec->variables.count + 2 * spec->outputs.count;
    if (count > KG_MOST_TRIALS)
        return KG_REFUSE(scope, KG_FAULT_LIMIT, NULL, "the limit is %d trials in a study",
                         KG_MOST_TRIALS);
    return kg_afford(scope, count * (sizeof(kg_record) + numbers * sizeof(double) + PADDING),
                     "reading so many records");
}

bool kg_record_is_exported(const kg_record *record)
{
    return record->said.created_at != 0;
}

void kg_warn(kg_arena *arena, kg_warnings *warnings, const kg_path *at, const char *text)
{
    if (warnings->count < KG_WARNINGS_KEPT) {
        kg_fault place;
        kg_path_print(at, place.field, sizeof place.field);
        warnings->texts[warnings->count] =
            *place.field ? kg_format(arena, "%s: %s", place.field, text) : text;
    }
    warnings->count++;
}
