#include "server/study/ledger.h"

#include "server/study/marks.h"

#include <inttypes.h>
#include <math.h>

bool kg_require_trial(kg_db *db, kg_scope *scope, const kg_study *study, int64_t id,
                      const kg_path *at, kg_trial_row *trial)
{
    return kg_db_find_trial(db, study, id, trial) ||
           KG_REFUSE(scope, KG_FAULT_UNKNOWN_TRIAL, at,
                     "the study \"%s\" has no trial %" PRId64 "; use an id that its ask returned%s",
                     study->name, id,
                     at ? ", or give params and no id (?ignore=id skips a column of your own ids)"
                        : "");
}

static void store(kg_ledger *ledger, const kg_trial_row *trial)
{
    kg_db_save_trial(ledger->db, &ledger->study, trial, kg_opening(ledger->study.spec, trial));
    if (trial->deadline > 0)
        ledger->first_deadline = fmin(ledger->first_deadline, trial->deadline);
}

/* Of equal scores, the earliest trial is the best. */
static void offer_best(kg_ledger *ledger, int64_t id, const double *point, const double *results)
{
    kg_study *study = &ledger->study;
    double score;
    if (!kg_rule_score(study->spec, point, results, &score))
        return;
    if (study->best_id == 0 || score < study->best_score ||
        (score == study->best_score && id < study->best_id)) {
        study->best_id = id;
        study->best_score = score;
        if (ledger->best == KG_BEST_SETTLED)
            ledger->best = KG_BEST_MOVED;
    }
}

static void track_best(kg_ledger *ledger, const kg_trial_row *trial)
{
    kg_study *study = &ledger->study;
    const bool was_best = trial->id == study->best_id;
    const double earlier = study->best_score;
    if (was_best)
        study->best_id = 0;
    if (trial->status == KG_STATUS_COMPLETED)
        offer_best(ledger, trial->id, trial->point, trial->results);
    /* Only when the best trial gets worse must all the others be looked at. */
    if (was_best && (study->best_id == 0 || study->best_score > earlier))
        ledger->best = KG_BEST_UNKNOWN;
}

void kg_ledger_update(kg_ledger *ledger, kg_trial_status before, kg_trial_row *trial)
{
    kg_study *study = &ledger->study;
    ledger->changed = true;
    trial->revision = study->revision + 1;
    if (before != KG_STATUS_UNSAID)
        study->counts[before]--;
    study->counts[trial->status]++;
    store(ledger, trial);
    if (trial->completed_at)
        kg_db_add_mark(ledger->db, study, kg_outcome_mark(study->spec, trial), trial->id);
    track_best(ledger, trial);
}

bool kg_ledger_add(kg_ledger *ledger, kg_trial_row *trial)
{
    kg_study *study = &ledger->study;
    if (kg_study_size(study) >= KG_MOST_TRIALS || (double)study->last_id >= KG_LARGEST_ID)
        return KG_REFUSE(ledger->scope, KG_FAULT_LIMIT, NULL,
                         "the limit is %d trials in a study; go on under another name",
                         KG_MOST_TRIALS);
    study->last_id = trial->id > study->last_id ? trial->id : study->last_id + 1;
    trial->id = study->last_id;
    kg_ledger_update(ledger, KG_STATUS_UNSAID, trial);
    return true;
}

void kg_ledger_renew(kg_ledger *ledger, kg_trial_row *trial, double lease_seconds)
{
    const kg_trial_status before = trial->status;
    if (!kg_rule_renew(trial, lease_seconds, ledger->now))
        return;
    if (before == trial->status)
        store(ledger, trial);
    else
        kg_ledger_update(ledger, before, trial);
}

bool kg_ledger_afford_reply(kg_ledger *ledger, const kg_trial_list *trials)
{
    return kg_afford(ledger->scope, kg_trials_bytes(ledger->study.spec, trials),
                     "a reply of so many trials");
}

static void find_best(kg_ledger *ledger)
{
    const kg_numbers all = kg_db_numbers(ledger->db, &ledger->study, 0);
    ledger->study.best_id = 0;
    for (size_t t = 0; t < all.history.count; t++) {
        const kg_trial *trial = &all.history.trials[t];
        if (trial->outcome == KG_COMPLETED)
            offer_best(ledger, all.ids[t], trial->point, trial->results);
    }
}

static const char *encode_best(kg_ledger *ledger)
{
    const kg_study *study = &ledger->study;
    kg_text json = {.arena = &ledger->scope->arena};
    kg_trial_row best;
    if (kg_db_find_trial(ledger->db, study, study->best_id, &best))
        kg_trial_encode(&json, study->spec, &best);
    return json.bytes;
}

void kg_ledger_close(kg_ledger *ledger)
{
    if (!ledger->changed)
        return;
    if (ledger->best == KG_BEST_UNKNOWN)
        find_best(ledger);
    if (ledger->best != KG_BEST_SETTLED)
        ledger->study.best = encode_best(ledger);
    ledger->study.revision++;
    kg_db_save_study(ledger->db, &ledger->study);
}
