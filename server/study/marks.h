/* What identifies a trial when it is told again. Hashes go by names and levels, not by positions,
 * so they outlast edits of the spec. */
#ifndef KG_SERVER_STUDY_MARKS_H
#define KG_SERVER_STUDY_MARKS_H

#include "server/store/trials.h"

kg_trial_mark kg_ask_mark(kg_arena *arena, const char *key);
kg_trial_mark kg_tell_mark(kg_arena *arena, const char *key);
/* Of a trial in another study, by the id and the time in its export. */
kg_trial_mark kg_export_mark(const kg_trial_row *said);
/* Of a point with its results, or its failure. */
kg_trial_mark kg_outcome_mark(const kg_spec *spec, const kg_trial_row *trial);

/* Never 0. */
int64_t kg_point_hash(const kg_spec *spec, const double *point);
/* The hash of its point if a tell without an id could add to the trial, or else 0. */
int64_t kg_opening(const kg_spec *spec, const kg_trial_row *trial);

#endif
