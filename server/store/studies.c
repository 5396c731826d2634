#include "server/store/studies.h"

#include "server/store/db.h"

enum { BYTES_PER_STATUS = 4096 }; /* with its best trial, both as read and in a reply */

#define STUDY_COLUMNS                                                                      \
    "state, revision, last_id, spec_tag, pending, completed, failed, expired, cancelled, " \
    "best_id, best_score, best, created_at, last_tell_at"

static void read_study(kg_sql *sql, kg_study *study)
{
    *study = (kg_study){.number = kg_read_integer(sql)};
    study->name = kg_read_text(sql);
    study->state = (kg_study_state)kg_read_integer(sql);
    study->revision = kg_read_integer(sql);
    study->last_id = kg_read_integer(sql);
    study->spec_tag = kg_read_integer(sql);
    for (size_t s = 0; s < KG_STATUSES; s++)
        study->counts[s] = kg_read_integer(sql);
    study->best_id = kg_read_integer(sql);
    study->best_score = kg_read_real(sql);
    study->best = kg_read_text(sql);
    study->created_at = kg_read_integer(sql);
    study->last_tell_at = kg_read_integer(sql);
}

bool kg_db_find_study(kg_db *db, const char *name, kg_study *study)
{
    kg_sql sql =
        kg_sql_begin(db, "SELECT number, name, " STUDY_COLUMNS " FROM studies WHERE name = ?");
    kg_bind_text(&sql, name);
    if (!kg_sql_step(&sql)) {
        *study = (kg_study){.name = name, .state = KG_DELETED};
        return false;
    }
    read_study(&sql, study);
    return study->state != KG_DELETED;
}

void kg_db_list_studies(kg_db *db, const char *after, size_t limit, kg_study_page *page)
{
    kg_sql sql =
        kg_sql_begin(db, "SELECT revision, (SELECT max(number) FROM studies) FROM catalog");
    (void)kg_sql_step(&sql);
    *page = (kg_study_page){.revision = kg_read_integer(&sql)};
    const size_t most = (size_t)kg_read_integer(&sql);
    limit = limit < most ? limit : most;
    kg_expect(db->scope, limit * BYTES_PER_STATUS);
    page->studies = KG_NEW(&db->scope->arena, kg_study, limit);

    sql = kg_sql_begin(db, "SELECT number, name, " STUDY_COLUMNS
                           " FROM studies WHERE name > ? AND state != ? ORDER BY name");
    kg_bind_text(&sql, after ? after : "");
    kg_bind_integer(&sql, KG_DELETED);
    while ((page->more = kg_sql_step(&sql)) && page->count < limit)
        read_study(&sql, &page->studies[page->count++]);
}

void kg_db_save_study(kg_db *db, kg_study *study)
{
    if (study->number == 0) {
        kg_sql insert = kg_sql_begin(db, "INSERT INTO studies (name) VALUES (?)");
        kg_bind_text(&insert, study->name);
        (void)kg_sql_step(&insert);
        study->number = sqlite3_last_insert_rowid(db->handle);
    }
    kg_sql sql =
        kg_sql_begin(db, "UPDATE studies SET (" STUDY_COLUMNS
                         ") = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE number = ?");
    kg_bind_integer(&sql, study->state);
    kg_bind_integer(&sql, study->revision);
    kg_bind_integer(&sql, study->last_id);
    kg_bind_integer(&sql, study->spec_tag);
    for (size_t s = 0; s < KG_STATUSES; s++)
        kg_bind_integer(&sql, study->counts[s]);
    kg_bind_integer(&sql, study->best_id);
    kg_bind_real(&sql, study->best_score);
    kg_bind_text(&sql, study->best);
    kg_bind_integer(&sql, study->created_at);
    kg_bind_integer(&sql, study->last_tell_at);
    kg_bind_integer(&sql, study->number);
    (void)kg_sql_step(&sql);

    sql = kg_sql_begin(db, "UPDATE catalog SET revision = revision + 1");
    (void)kg_sql_step(&sql);
}

/* Runs a statement whose one parameter is the study, as far as its first row. */
static kg_sql run_for(kg_db *db, const char *text, const kg_study *study)
{
    kg_sql sql = kg_sql_begin(db, text);
    kg_bind_integer(&sql, study->number);
    (void)kg_sql_step(&sql);
    return sql;
}

void kg_db_empty_study(kg_db *db, const kg_study *study)
{
    (void)run_for(db, "DELETE FROM trials WHERE slot >= ?1 << 32 AND slot < (?1 + 1) << 32", study);
    (void)run_for(db, "DELETE FROM marks WHERE study = ?", study);
    (void)run_for(db, "DELETE FROM specs WHERE study = ?", study);
    kg_db_save_search_state(db, study, (kg_state){0});
}

const char *kg_db_spec(kg_db *db, const kg_study *study)
{
    kg_sql sql = run_for(db, "SELECT current FROM specs WHERE study = ?", study);
    return kg_read_text(&sql);
}

const char *kg_db_original_spec(kg_db *db, const kg_study *study)
{
    kg_sql sql = run_for(db, "SELECT original FROM specs WHERE study = ?", study);
    return kg_read_text(&sql);
}

void kg_db_save_spec(kg_db *db, const kg_study *study)
{
    kg_sql sql = kg_sql_begin(
        db, "INSERT INTO specs VALUES (?1, ?2, ?2) ON CONFLICT DO UPDATE SET current = ?2");
    kg_bind_integer(&sql, study->number);
    kg_bind_text(&sql, study->spec_text);
    (void)kg_sql_step(&sql);
    /* Length scales that were learned under other bounds or outputs would linger. */
    kg_db_save_search_state(db, study, (kg_state){0});
}

kg_state kg_db_search_state(kg_db *db, const kg_study *study)
{
    kg_sql sql = run_for(db, "SELECT search_state FROM studies WHERE number = ?", study);
    kg_state state;
    state.bytes = kg_read_blob(&sql, &state.size);
    return state;
}

void kg_db_save_search_state(kg_db *db, const kg_study *study, kg_state state)
{
    kg_sql sql = kg_sql_begin(db, "UPDATE studies SET search_state = ? WHERE number = ?");
    kg_bind_blob(&sql, state.bytes, state.size);
    kg_bind_integer(&sql, study->number);
    (void)kg_sql_step(&sql);
}
