/* Studies and trials as people read them. */
#ifndef KC_SUMMARY_H
#define KC_SUMMARY_H

#include "api/json.h"

/* A string as it is, and any other value as JSON. */
const char *kc_value_text(kg_arena *arena, const json_t *value);

const char *kc_describe_trial(kg_arena *arena, const json_t *trial);
const char *kc_describe_study(kg_arena *arena, const json_t *status);
/* One line: a bar if the study has a budget, the counts, and the best results. */
const char *kc_describe_progress(kg_arena *arena, const json_t *status);

#endif
