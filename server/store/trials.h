/* The rows of trials. A study passed here must have its spec loaded, as that lays them out. */
#ifndef KG_SERVER_STORE_TRIALS_H
#define KG_SERVER_STORE_TRIALS_H

#include "api/study.h"
#include "api/tell.h"
#include "server/store/store.h"

bool kg_db_find_trial(kg_db *db, const kg_study *study, int64_t id, kg_trial_row *trial);
void kg_db_list_trials(kg_db *db, const kg_study *study, const kg_trial_filter *filter,
                       kg_trial_page *page);
/* `opening` is the hash of the point while the trial could take more results, or else 0. */
void kg_db_save_trial(kg_db *db, const kg_study *study, const kg_trial_row *trial, int64_t opening);

/* The trials after an id, as the core takes them. Cancelled ones are left out. */
typedef struct {
    kg_history history;
    const int64_t *ids;
} kg_numbers;
kg_numbers kg_db_numbers(kg_db *db, const kg_study *study, int64_t after);

/* Up to `most` trials with this opening that the study's next revision has not touched, the
 * latest first. Returns how many. */
size_t kg_db_open_trials(kg_db *db, const kg_study *study, int64_t opening, size_t most,
                         int64_t *ids);

/* Something by which a repeat names a trial: a key, or if that is NULL, a hash. */
typedef struct {
    const char *key;
    int64_t hash;
} kg_trial_mark;
void kg_db_add_mark(kg_db *db, const kg_study *study, kg_trial_mark mark, int64_t id);
/* The first id above `after` that has the mark, or 0. */
int64_t kg_db_next_marked(kg_db *db, const kg_study *study, kg_trial_mark mark, int64_t after);

typedef struct {
    const char *study;
    double deadline;
} kg_lease;
/* The lease that ends first, in any study. */
bool kg_db_first_lease(kg_db *db, kg_lease *lease);
/* One of a study's trials whose lease ends by a time, or 0. */
int64_t kg_db_leased_trial(kg_db *db, const kg_study *study, double by);

#endif
