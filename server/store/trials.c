#include "server/store/trials.h"

#include "core/math/vector.h"
#include "server/store/db.h"

#define TRIAL_COLUMNS                                                                 \
    "slot, status, point, results, errors, gradients, revision, origin, created_at, " \
    "completed_at, lease_seconds, deadline, worker, key, asked, predicted, note, extra, history"

enum { DOUBLES_PER_ESTIMATE = sizeof(kg_estimate) / sizeof(double), PAGE_BYTES = 4 << 20 };

static int64_t slot_of(const kg_study *study, int64_t id)
{
    return (study->number << 32) + id;
}

static int64_t id_of(int64_t slot)
{
    return slot & UINT32_MAX;
}

/* Binds the two ends of the slots that come after an id. */
static void bind_slots(kg_sql *sql, const kg_study *study, int64_t after)
{
    kg_bind_integer(sql, slot_of(study, after));
    kg_bind_integer(sql, slot_of(study, UINT32_MAX));
}

static void read_trial(kg_sql *sql, const kg_spec *spec, kg_trial_row *trial)
{
    const size_t variables = spec->variables.count, outputs = spec->outputs.count;
    trial->id = id_of(kg_read_integer(sql));
    trial->status = (kg_trial_status)kg_read_integer(sql);
    trial->point = kg_read_doubles(sql, variables);
    trial->results = kg_read_doubles(sql, outputs);
    trial->errors = kg_read_doubles(sql, outputs);
    trial->gradients = kg_read_doubles(sql, outputs * variables);
    trial->revision = kg_read_integer(sql);
    trial->origin = (int)kg_read_integer(sql);
    trial->created_at = kg_read_integer(sql);
    trial->completed_at = kg_read_integer(sql);
    trial->lease_seconds = kg_read_real(sql);
    trial->deadline = kg_read_real(sql);
    trial->worker = kg_read_text(sql);
    trial->key = kg_read_text(sql);
    trial->asked = kg_read_doubles(sql, variables);
    trial->predicted = (const kg_estimate *)kg_read_doubles(sql, outputs * DOUBLES_PER_ESTIMATE);
    trial->note = kg_read_text(sql);
    trial->extra = kg_read_text(sql);
    trial->history = kg_read_text(sql);
}

void kg_db_save_trial(kg_db *db, const kg_study *study, const kg_trial_row *trial, int64_t opening)
{
    const size_t point_size = study->spec->variables.count * sizeof(double);
    const size_t outputs = study->spec->outputs.count;
    kg_sql sql =
        kg_sql_begin(db, "REPLACE INTO trials (" TRIAL_COLUMNS ", study, opening) VALUES "
                         "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    kg_bind_integer(&sql, slot_of(study, trial->id));
    kg_bind_integer(&sql, trial->status);
    kg_bind_blob(&sql, trial->point, point_size);
    kg_bind_blob(&sql, trial->results, outputs * sizeof(double));
    kg_bind_blob(&sql, trial->errors, outputs * sizeof(double));
    kg_bind_blob(&sql, trial->gradients, outputs * point_size);
    kg_bind_integer(&sql, trial->revision);
    kg_bind_integer(&sql, trial->origin);
    kg_bind_integer(&sql, trial->created_at);
    kg_bind_integer(&sql, trial->completed_at);
    kg_bind_real(&sql, trial->lease_seconds);
    kg_bind_real(&sql, trial->deadline);
    kg_bind_text(&sql, trial->worker);
    kg_bind_text(&sql, trial->key);
    kg_bind_blob(&sql, trial->asked, point_size);
    kg_bind_blob(&sql, trial->predicted, outputs * sizeof(kg_estimate));
    kg_bind_text(&sql, trial->note);
    kg_bind_text(&sql, trial->extra);
    kg_bind_text(&sql, trial->history);
    kg_bind_integer(&sql, study->number);
    kg_bind_integer(&sql, opening);
    (void)kg_sql_step(&sql);
}

bool kg_db_find_trial(kg_db *db, const kg_study *study, int64_t id, kg_trial_row *trial)
{
    if (id < 1 || id > study->last_id)
        return false;
    kg_sql sql = kg_sql_begin(db, "SELECT " TRIAL_COLUMNS " FROM trials WHERE slot = ?");
    kg_bind_integer(&sql, slot_of(study, id));
    const bool found = kg_sql_step(&sql);
    if (found)
        read_trial(&sql, study->spec, trial);
    return found;
}

/* A poller asks for the few trials that changed lately. The index finds where they start, which
 * spares it a scan of all before them. */
static int64_t skip_unchanged(kg_db *db, const kg_study *study, const kg_trial_filter *filter)
{
    enum { FEW = 10000 };
    kg_sql sql = kg_sql_begin(db, "SELECT count(*), min(slot) FROM (SELECT slot FROM trials "
                                  "INDEXED BY changes WHERE study = ? AND revision > ? LIMIT ?)");
    kg_bind_integer(&sql, study->number);
    kg_bind_integer(&sql, filter->since);
    kg_bind_integer(&sql, FEW);
    (void)kg_sql_step(&sql);
    const int64_t changed = kg_read_integer(&sql);
    const int64_t after = changed ? id_of(kg_read_integer(&sql)) - 1 : study->last_id;
    return changed < FEW && after > filter->after ? after : filter->after;
}

static void expect_rows(kg_db *db, const kg_study *study, size_t count)
{
    const size_t numbers = study->spec->variables.count + 6 * study->spec->outputs.count;
    kg_expect(db->scope, count * (2 * sizeof(kg_trial_row) + numbers * sizeof(double)));
}

void kg_db_list_trials(kg_db *db, const kg_study *study, const kg_trial_filter *filter,
                       kg_trial_page *page)
{
    kg_arena *arena = &db->scope->arena;
    const size_t limit =
        kg_fewer(filter->limit ? filter->limit : KG_PAGE_SIZE, kg_study_size(study));
    const size_t full = filter->limit ? SIZE_MAX : arena->held + PAGE_BYTES;
    expect_rows(db, study, limit);
    *page = (kg_trial_page){.trials.rows = KG_NEW(arena, kg_trial_row, limit),
                            .revision = study->revision};
    const int64_t after = filter->since ? skip_unchanged(db, study, filter) : filter->after;
    kg_sql sql = kg_sql_begin(db, "SELECT " TRIAL_COLUMNS " FROM trials"
                                  " WHERE slot > ?1 AND slot <= ?2 AND revision > ?3"
                                  " AND (?4 < 0 OR status = ?4) AND (?5 IS NULL OR worker = ?5)"
                                  " ORDER BY slot");
    bind_slots(&sql, study, after);
    kg_bind_integer(&sql, filter->since);
    kg_bind_integer(&sql, filter->status);
    kg_bind_text(&sql, filter->worker);
    while ((page->more = kg_sql_step(&sql)) && page->trials.count < limit && arena->held < full)
        read_trial(&sql, study->spec, &page->trials.rows[page->trials.count++]);
}

kg_numbers kg_db_numbers(kg_db *db, const kg_study *study, int64_t after)
{
    static const kg_outcome outcomes[] = {
        [KG_STATUS_PENDING] = KG_PENDING,
        [KG_STATUS_COMPLETED] = KG_COMPLETED,
        [KG_STATUS_FAILED] = KG_FAILED,
        [KG_STATUS_EXPIRED] = KG_ABANDONED,
    };
    kg_arena *arena = &db->scope->arena;
    const size_t variables = study->spec->variables.count, outputs = study->spec->outputs.count;
    const size_t most = kg_fewer(kg_study_size(study), (size_t)(study->last_id - after));
    expect_rows(db, study, most);
    kg_trial *trials = KG_NEW(arena, kg_trial, most);
    int64_t *ids = KG_NEW(arena, int64_t, most);
    double *point = kg_doubles(arena, most * variables),
           *results = kg_doubles(arena, most * outputs);

    kg_sql sql =
        kg_sql_begin(db, "SELECT slot, status, point, results, errors, gradients FROM trials"
                         " WHERE slot > ? AND slot <= ? AND status BETWEEN 0 AND ?"
                         " ORDER BY slot");
    bind_slots(&sql, study, after);
    kg_bind_integer(&sql, KG_STATUS_EXPIRED);
    size_t count = 0;
    for (; count < most && kg_sql_step(&sql); count++, point += variables, results += outputs) {
        kg_trial *trial = &trials[count];
        ids[count] = id_of(kg_read_integer(&sql));
        *trial = (kg_trial){outcomes[kg_read_integer(&sql)], point, results, NULL, NULL};
        kg_read_doubles_into(&sql, point, variables);
        kg_read_doubles_into(&sql, results, outputs);
        trial->errors = kg_read_doubles(&sql, outputs);
        trial->gradients = kg_read_doubles(&sql, outputs * variables);
    }
    return (kg_numbers){{count, trials}, ids};
}

size_t kg_db_open_trials(kg_db *db, const kg_study *study, int64_t opening, size_t most,
                         int64_t *ids)
{
    kg_sql sql = kg_sql_begin(db, "SELECT slot FROM trials INDEXED BY openings"
                                  " WHERE study = ? AND opening = ? AND opening != 0"
                                  " AND revision <= ? ORDER BY revision DESC, slot DESC");
    kg_bind_integer(&sql, study->number);
    kg_bind_integer(&sql, opening);
    kg_bind_integer(&sql, study->revision);
    size_t count = 0;
    while (count < most && kg_sql_step(&sql))
        ids[count++] = id_of(kg_read_integer(&sql));
    return count;
}

static kg_sql run_with_mark(kg_db *db, const char *text, const kg_study *study, kg_trial_mark mark,
                            int64_t id)
{
    kg_sql sql = kg_sql_begin(db, text);
    kg_bind_integer(&sql, study->number);
    if (mark.key)
        kg_bind_text(&sql, mark.key);
    else
        kg_bind_integer(&sql, mark.hash);
    kg_bind_integer(&sql, id);
    (void)kg_sql_step(&sql);
    return sql;
}

void kg_db_add_mark(kg_db *db, const kg_study *study, kg_trial_mark mark, int64_t id)
{
    (void)run_with_mark(db, "INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", study, mark, id);
}

int64_t kg_db_next_marked(kg_db *db, const kg_study *study, kg_trial_mark mark, int64_t after)
{
    kg_sql sql =
        run_with_mark(db, "SELECT min(id) FROM marks WHERE study = ? AND mark = ? AND id > ?",
                      study, mark, after);
    return kg_read_integer(&sql);
}

bool kg_db_first_lease(kg_db *db, kg_lease *lease)
{
    kg_sql sql = kg_sql_begin(db, "SELECT (SELECT name FROM studies WHERE number = study), deadline"
                                  " FROM trials INDEXED BY leases WHERE deadline > 0"
                                  " ORDER BY deadline LIMIT 1");
    if (!kg_sql_step(&sql))
        return false;
    lease->study = kg_read_text(&sql);
    lease->deadline = kg_read_real(&sql);
    return true;
}

int64_t kg_db_leased_trial(kg_db *db, const kg_study *study, double by)
{
    kg_sql sql =
        kg_sql_begin(db, "SELECT slot FROM trials INDEXED BY leases"
                         " WHERE deadline > 0 AND deadline <= ? AND slot >> 32 = ? LIMIT 1");
    kg_bind_real(&sql, by);
    kg_bind_integer(&sql, study->number);
    return kg_sql_step(&sql) ? id_of(kg_read_integer(&sql)) : 0;
}
