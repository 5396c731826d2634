#include "api/columns.h"

#include <string.h>

const char *const kg_own_keys[] = {
    "id",         "status",       "worker", "key",    "note",      "feasible", "origin",
    "created_at", "completed_at", "asked",  "errors", "gradients", "extra",    NULL};

static const char own_prefix[] = "trial.";

const char *kg_own_heading(kg_arena *arena, const kg_spec *spec, kg_own_column own)
{
    const char *heading = kg_own_keys[own];
    while (kg_names_match(arena, &spec->variables, heading) != KG_NOWHERE ||
           kg_names_match(arena, &spec->outputs, heading) != KG_NOWHERE)
        heading = kg_format(arena, "%s%s", own_prefix, heading);
    return heading;
}

static const char *after_prefix(const char *text, const char *prefix)
{
    return kg_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

static bool find_own(const char *folded, kg_flat_column *column)
{
    while (kg_starts_with(folded, own_prefix))
        folded += strlen(own_prefix);
    const int own = kg_word_index(kg_own_keys, folded);
    column->index = (size_t)own;
    return own >= 0;
}

static bool find_name(kg_arena *arena, const kg_names *names, const char *name, size_t *index)
{
    *index = name ? kg_names_match(arena, names, name) : KG_NOWHERE;
    return *index != KG_NOWHERE;
}

/* Either name may hold dots itself, so try each as the divide. */
static bool find_gradient(kg_arena *arena, const kg_spec *spec, const char *pair,
                          kg_flat_column *column)
{
    enum { MOST_DOTS = 16 };
    const char *dot = pair ? strchr(pair, '.') : NULL;
    for (size_t tried = 0; dot && tried < MOST_DOTS; tried++, dot = strchr(dot + 1, '.'))
        if (find_name(arena, &spec->variables, dot + 1, &column->variable) &&
            find_name(arena, &spec->outputs, kg_copy_bytes(arena, pair, (size_t)(dot - pair)),
                      &column->index))
            return true;
    column->variable = 0;
    return false;
}

kg_flat_column kg_column_named(kg_arena *arena, const kg_spec *spec, const char *heading)
{
    kg_flat_column column = {.heading = heading};
    kg_mark const mark = kg_arena_mark(arena);
    const char *folded = kg_fold(arena, heading);
    if (find_name(arena, &spec->variables, heading, &column.index))
        column.kind = KG_COLUMN_VARIABLE;
    else if (find_name(arena, &spec->outputs, heading, &column.index))
        column.kind = KG_COLUMN_OUTPUT;
    else if (find_own(folded, &column))
        column.kind = KG_COLUMN_OWN;
    else if (find_name(arena, &spec->outputs, after_prefix(folded, "errors."), &column.index))
        column.kind = KG_COLUMN_ERROR;
    else if (find_gradient(arena, spec, after_prefix(folded, "gradients."), &column))
        column.kind = KG_COLUMN_GRADIENT;
    kg_arena_release(arena, mark);
    return column;
}
