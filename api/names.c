#include "api/spec.h"

kg_names kg_names_make(kg_arena *arena, size_t capacity)
{
    return (kg_names){
        .names = KG_NEW(arena, const char *, capacity + 1),
        .hashes = KG_NEW(arena, uint64_t, capacity),
        .exact = json_object(),
        .folded = json_object(),
    };
}

bool kg_names_add(kg_arena *arena, kg_names *names, const char *name)
{
    const char *folded = kg_fold(arena, name);
    const bool distinct = !json_object_get(names->folded, folded);
    const json_int_t index = (json_int_t)names->count;
    json_object_set_new(names->exact, name, json_integer(index));
    json_object_set_new(names->folded, folded, distinct ? json_integer(index) : json_null());
    names->hashes[names->count] = kg_hash_text(name);
    names->names[names->count++] = name;
    return distinct;
}

static size_t look_up(const json_t *index, const char *key)
{
    const json_t *found = json_object_get(index, key);
    return json_is_integer(found) ? (size_t)json_integer_value(found) : KG_NOWHERE;
}

size_t kg_names_find(const kg_names *names, const char *name)
{
    return look_up(names->exact, name);
}

size_t kg_names_match(kg_arena *arena, const kg_names *names, const char *name)
{
    size_t index = kg_names_find(names, name);
    if (index == KG_NOWHERE) {
        kg_mark const mark = kg_arena_mark(arena);
        index = look_up(names->folded, kg_fold(arena, name));
        kg_arena_release(arena, mark);
    }
    return index;
}

bool kg_names_require(kg_scope *scope, const kg_names *names, const char *what, const char *name,
                      const kg_path *at, size_t *index)
{
    *index = kg_names_find(names, name);
    return *index != KG_NOWHERE ||
           KG_REFUSE(scope, KG_FAULT_UNKNOWN_KEY, at, "\"%.80s\" is not %s of this study; %s", name,
                     what, kg_suggest(&scope->arena, name, names->names));
}
