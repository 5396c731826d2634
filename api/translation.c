#include "api/spec_edit.h"

#include <inttypes.h>
#include <math.h>

static const size_t *find_all(kg_arena *arena, const kg_names *from, const kg_names *to)
{
    size_t *places = KG_NEW(arena, size_t, from->count);
    for (size_t n = 0; n < from->count; n++)
        places[n] = kg_names_find(to, from->names[n]);
    return places;
}

static bool same_names(const kg_names *a, const kg_names *b)
{
    bool same = a->count == b->count;
    for (size_t n = 0; same && n < a->count; n++)
        same = kg_same_text(a->names[n], b->names[n]);
    return same;
}

static const json_t *condition_of(const kg_spec *spec, size_t variable)
{
    return json_object_get(json_array_get(json_object_get(spec->json, "variables"), variable),
                           "when");
}

kg_translation kg_translation_make(kg_arena *arena, const kg_spec *from, const kg_spec *to)
{
    bool same =
        same_names(&from->variables, &to->variables) && same_names(&from->outputs, &to->outputs);
    for (size_t v = 0; same && v < from->variables.count; v++) {
        const kg_levels *a = &from->levels[v], *b = &to->levels[v];
        same = same_names(&a->texts, &b->texts) &&
               kg_same_numbers(a->naturals, b->naturals, a->texts.count) &&
               (!condition_of(from, v) || json_equal(condition_of(from, v), condition_of(to, v)));
    }
    return (kg_translation){from, to, find_all(arena, &from->variables, &to->variables),
                            find_all(arena, &from->outputs, &to->outputs), same};
}

static bool translate_point(kg_scope *scope, const kg_translation *translation,
                            const double **point)
{
    const kg_spec *from = translation->from, *to = translation->to;
    const double *old = *point;
    if (!old)
        return true;
    double *moved = kg_clone(&scope->arena, to->defaults, to->variables.count);
    *point = moved;
    for (size_t v = 0; v < from->variables.count; v++) {
        const size_t place = translation->variables[v];
        if (!isnan(old[v]) && place != KG_NOWHERE &&
            !kg_value_decode(scope, to, place, kg_value_json(from, v, old[v]),
                             KG_AT(NULL, from->variables.names[v]), &moved[place]))
            return false;
    }
    if (!kg_point_complete(scope, to, NULL, moved))
        return KG_REFUSE(scope, KG_FAULT_MISSING, NULL,
                         "it has no value for %s; give that variable a \"default\"",
                         scope->fault.field + 1);
    for (size_t v = 0; v < from->variables.count; v++) {
        const size_t place = translation->variables[v];
        if (!isnan(old[v]) && (place == KG_NOWHERE || isnan(moved[place])))
            return KG_REFUSE(scope, KG_FAULT_INVALID, NULL, "it would lose its value of \"%.80s\"",
                             from->variables.names[v]);
    }
    return true;
}

/* Moves what is held by output, `width` numbers for each. */
static const double *by_output(kg_arena *arena, const kg_translation *translation,
                               const double *values, size_t width)
{
    double *moved = values ? kg_nans(arena, translation->to->outputs.count * width) : NULL;
    for (size_t o = 0; values && o < translation->from->outputs.count; o++)
        for (size_t i = 0; translation->outputs[o] != KG_NOWHERE && i < width; i++)
            moved[translation->outputs[o] * width + i] = values[o * width + i];
    return moved;
}

static bool translate_gradients(kg_scope *scope, const kg_translation *translation,
                                kg_trial_row *trial)
{
    const kg_spec *from = translation->from, *to = translation->to;
    const double *old = trial->gradients;
    if (!old)
        return true;
    const size_t width = from->variables.count, new_width = to->variables.count;
    double *widened = kg_nans(&scope->arena, from->outputs.count * new_width);
    for (size_t i = 0; i < from->outputs.count * width; i++) {
        const size_t place = translation->variables[i % width];
        if (isnan(old[i]))
            continue;
        if (place == KG_NOWHERE || kg_has_levels(&to->problem.space.variables[place]))
            return KG_REFUSE(scope, KG_FAULT_INVALID, NULL, "it would lose a gradient by \"%.80s\"",
                             from->variables.names[i % width]);
        widened[i / width * new_width + place] = old[i];
    }
    trial->gradients = by_output(&scope->arena, translation, widened, new_width);
    return true;
}

static bool translate_outputs(kg_scope *scope, const kg_translation *translation,
                              kg_trial_row *trial)
{
    kg_arena *arena = &scope->arena;
    for (size_t o = 0; o < translation->from->outputs.count; o++)
        if (translation->outputs[o] == KG_NOWHERE && !isnan(trial->results[o]))
            return KG_REFUSE(scope, KG_FAULT_INVALID, NULL,
                             "it would lose its result \"%.80s\"; name that under \"outputs\" to "
                             "keep it",
                             translation->from->outputs.names[o]);
    trial->results = by_output(arena, translation, trial->results, 1);
    trial->errors = by_output(arena, translation, trial->errors, 1);
    trial->predicted = (const kg_estimate *)by_output(
        arena, translation, (const double *)trial->predicted, sizeof(kg_estimate) / sizeof(double));
    return translate_gradients(scope, translation, trial);
}

bool kg_translate(kg_scope *scope, const kg_translation *translation, kg_trial_row *trial)
{
    if (translate_point(scope, translation, &trial->point) &&
        translate_point(scope, translation, &trial->asked) &&
        translate_outputs(scope, translation, trial) &&
        kg_trial_usable(scope, translation->to, trial, NULL))
        return true;
    return KG_REFUSE(scope, scope->fault.code, NULL, "the edit does not fit trial %" PRId64 ": %s",
                     trial->id, scope->fault.detail);
}
