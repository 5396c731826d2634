/* What a tell or a correction says about one trial. */
#ifndef KG_API_RECORD_H
#define KG_API_RECORD_H

#include "api/trial.h"

typedef struct {
    kg_path at;
    /* Only what was said: the id is 0, the status unsaid, a number NaN or a pointer NULL where
     * nothing was. The point and the results are there even so. */
    kg_trial_row said;
    const bool *named; /* by output: whether the results name it, if only as null */
    bool diverged;     /* some result was NaN or infinite */
} kg_record;

/* Remarks on a request that succeeded. Only the first few are kept. */
enum { KG_WARNINGS_KEPT = 20 };
typedef struct {
    size_t count;
    const char *texts[KG_WARNINGS_KEPT];
} kg_warnings;

extern const kg_type kg_record_type, kg_correction_type;

/* `type` is one of those two. The record keeps no pointer into the JSON. The parents of `at` must
 * outlive it. */
bool kg_record_decode(kg_scope *scope, const kg_spec *spec, const kg_type *type, const json_t *json,
                      const kg_path *at, kg_record *record);

/* Reserves the memory to decode so many. */
bool kg_records_afford(kg_scope *scope, const kg_spec *spec, size_t count);

/* Whether it comes from an export, whose ids and keys may be those of another study. */
bool kg_record_is_exported(const kg_record *record);

void kg_warn(kg_arena *arena, kg_warnings *warnings, const kg_path *at, const char *text);

#endif
