/* A study's spec: the problem that the core solves, and the names by which users know its parts.
 * It is never changed once decoded, so threads may share it. */
#ifndef KG_API_SPEC_H
#define KG_API_SPEC_H

#include "api/fields.h"
#include "core/problem.h"

enum {
    KG_MOST_VARIABLES = 1000,
    KG_MOST_OUTPUTS = 256,
    KG_MOST_LEVELS = 10000,
    KG_MOST_TRIALS = 1000000,
};

#define KG_NOWHERE SIZE_MAX

typedef struct {
    size_t count;
    const char **names; /* ending in NULL */
    uint64_t *hashes;
    json_t *exact, *folded; /* indexes; the latter is null where two names differ only in case */
} kg_names;

typedef struct {
    kg_names texts; /* the live levels, then the retired ones */
    const json_t **values;
    double *naturals;
} kg_levels;

typedef struct {
    const json_t *json;
    kg_problem problem;
    kg_names variables, outputs;
    const kg_levels *levels;    /* by variable; empty for a float or an int */
    const double *defaults;     /* by variable; NaN for none */
    size_t budget, max_pending; /* 0 for none */
    double lease_seconds;       /* 0 for none */
} kg_spec;

extern const kg_type kg_spec_type;
/* The keys of the lists that name outputs, ending in NULL. */
extern const char *const kg_output_lists[];

/* The spec points into the JSON. */
bool kg_spec_decode(kg_scope *scope, const json_t *json, kg_spec *spec);
/* The costly check that a decoded spec admits some point. */
bool kg_spec_check(kg_scope *scope, const kg_spec *spec);

kg_names kg_names_make(kg_arena *arena, size_t capacity);
/* Returns whether the name differs from all earlier ones by more than case. */
bool kg_names_add(kg_arena *arena, kg_names *names, const char *name);
/* An index, or KG_NOWHERE. The second also finds a name typed in another case or among spaces. */
size_t kg_names_find(const kg_names *names, const char *name);
size_t kg_names_match(kg_arena *arena, const kg_names *names, const char *name);
/* Refuses an unknown name, as not being, say, "an output". */
bool kg_names_require(kg_scope *scope, const kg_names *names, const char *what, const char *name,
                      const kg_path *at, size_t *index);

#endif
