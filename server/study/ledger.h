/* One study during one write. Every change to a trial goes through it, so the counts, the best
 * trial and the revision in the study's row always match the rows of its trials. */
#ifndef KG_SERVER_STUDY_LEDGER_H
#define KG_SERVER_STUDY_LEDGER_H

#include "server/store/studies.h"
#include "server/store/trials.h"
#include "server/study/rules.h"

typedef struct {
    kg_db *db;
    kg_scope *scope;
    kg_now now;
    kg_study study; /* its revision rises when the ledger closes */
    bool changed;
    double first_deadline; /* of the leases that were set; infinite if none */
    enum { KG_BEST_SETTLED, KG_BEST_MOVED, KG_BEST_UNKNOWN } best;
} kg_ledger;

/* Refuses an id that the study does not have. */
bool kg_require_trial(kg_db *db, kg_scope *scope, const kg_study *study, int64_t id,
                      const kg_path *at, kg_trial_row *trial);

/* Gives the trial the next id, unless it brings a higher one. Refuses if the study is full. */
bool kg_ledger_add(kg_ledger *ledger, kg_trial_row *trial);
void kg_ledger_update(kg_ledger *ledger, kg_trial_status before, kg_trial_row *trial);
/* Applies kg_rule_renew. A lease is not shown, so only a revival makes a new revision. */
void kg_ledger_renew(kg_ledger *ledger, kg_trial_row *trial, double lease_seconds);

/* Reserves the memory to show the trials now, while a refusal can still undo the write. */
bool kg_ledger_afford_reply(kg_ledger *ledger, const kg_trial_list *trials);

void kg_ledger_close(kg_ledger *ledger);

#endif
