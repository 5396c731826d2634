/* Comparing specs, editing them, and carrying trials from one to the next. */
#ifndef KG_API_SPEC_EDIT_H
#define KG_API_SPEC_EDIT_H

#include "api/body.h"
#include "api/study.h"

/* Whether a spec that was sent says the same as one that is held. It may leave the seed out. */
bool kg_spec_is_same(kg_scope *scope, const json_t *held, const json_t *sent);
/* The same, but refuses, naming the first difference. */
bool kg_spec_require_same(kg_scope *scope, const json_t *held, const json_t *sent);

typedef struct {
    const kg_spec *spec; /* with the edit applied; NULL if only the state is set */
    kg_study_state state;
} kg_edit;

extern const kg_type kg_edit_type;

/* An edit is a JSON merge patch, except that lists of named entries are merged by name. */
bool kg_edit_decode(kg_scope *scope, const kg_spec *spec, const kg_body *body, kg_edit *edit);
/* False if the specs differ only in what no stored trial depends on, such as the budget. */
bool kg_spec_edit_reaches_trials(const kg_spec *before, const kg_spec *after);

typedef struct {
    const kg_spec *from, *to;
    const size_t *variables, *outputs; /* where each of `from` is in `to`, or KG_NOWHERE */
    bool keeps_layout;                 /* a trial's numbers mean the same under both */
} kg_translation;

kg_translation kg_translation_make(kg_arena *arena, const kg_spec *from, const kg_spec *to);
/* Lays a trial out for the other spec. Refuses if it would lose a value, or lack one. */
bool kg_translate(kg_scope *scope, const kg_translation *translation, kg_trial_row *trial);

#endif
