/* The rows of studies, and their specs. */
#ifndef KG_SERVER_STORE_STUDIES_H
#define KG_SERVER_STORE_STUDIES_H

#include "api/study.h"
#include "server/store/store.h"

/* False if there is none. A deleted study is still loaded, with the state KG_DELETED. */
bool kg_db_find_study(kg_db *db, const char *name, kg_study *study);
void kg_db_list_studies(kg_db *db, const char *after, size_t limit, kg_study_page *page);
/* Gives a study whose number is 0 a row. */
void kg_db_save_study(kg_db *db, kg_study *study);
/* Removes all that belongs to a study, except its row. */
void kg_db_empty_study(kg_db *db, const kg_study *study);

const char *kg_db_spec(kg_db *db, const kg_study *study);
const char *kg_db_original_spec(kg_db *db, const kg_study *study);
/* The first that a study saves is also kept as its original. */
void kg_db_save_spec(kg_db *db, const kg_study *study);

kg_state kg_db_search_state(kg_db *db, const kg_study *study);
void kg_db_save_search_state(kg_db *db, const kg_study *study, kg_state state);

#endif
