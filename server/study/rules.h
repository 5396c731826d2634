/* What may be asked, and how a trial moves between states. Pure functions: the time is passed in.
 */
#ifndef KG_SERVER_STUDY_RULES_H
#define KG_SERVER_STUDY_RULES_H

#include "api/ask.h"
#include "api/record.h"
#include "api/study.h"

/* Leases run on uptime, so that neither a jump of the clock nor a stop of the daemon ends one. */
typedef struct {
    int64_t wall;  /* microseconds since 1970 */
    double uptime; /* seconds */
} kg_now;

/* Lowers *count to what the budget and max_pending leave, or refuses if that is nothing.
 * `leased` says whether some pending trial may yet expire. */
bool kg_rule_allow(kg_scope *scope, const kg_study *study, bool leased, size_t *count);

kg_trial_row kg_rule_hand_out(kg_arena *arena, const kg_spec *spec, const kg_ask *ask,
                              const kg_suggestion *suggestion, kg_now now);
/* Starts the lease of a pending or an expired trial afresh; with 0 seconds, for as long as before.
 * Returns whether that changed anything. */
bool kg_rule_renew(kg_trial_row *trial, double lease_seconds, kg_now now);
void kg_rule_expire(kg_trial_row *trial);

/* Whether results at a point can be the study's best, and if so their score: lower is better. */
bool kg_rule_score(const kg_spec *spec, const double *point, const double *results, double *score);

/* The status that a record reports. */
kg_trial_status kg_rule_outcome(const kg_spec *spec, const kg_record *record);

typedef enum { KG_REPEAT, KG_NEWS, KG_CONFLICT } kg_verdict;
/* How a record stands to the trial that it is about. */
kg_verdict kg_rule_judge(const kg_spec *spec, const kg_trial_row *trial, const kg_record *record);
/* Whether the params of a record are those that a trial ran or was asked, up to rounding. */
bool kg_rule_same_params(const kg_spec *spec, const kg_trial_row *trial, const kg_record *record);
/* Refuses a record that leaves out an output which the trial, if any, lacks too. */
bool kg_rule_check_outputs(kg_scope *scope, const kg_spec *spec, const kg_trial_row *trial,
                           const kg_record *record);

/* A trial for a record that is about none yet. It has no id. */
bool kg_rule_adopt(kg_scope *scope, const kg_spec *spec, const kg_record *record, kg_now now,
                   kg_trial_row *trial);
/* Adds news to a trial. */
bool kg_rule_tell(kg_scope *scope, const kg_spec *spec, const kg_record *record, kg_now now,
                  kg_trial_row *trial);
/* Replaces a trial's values, and keeps the earlier ones in its history if any differ. */
bool kg_rule_correct(kg_scope *scope, const kg_spec *spec, const kg_record *correction, kg_now now,
                     kg_trial_row *trial);

#endif
