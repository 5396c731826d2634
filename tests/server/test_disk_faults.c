/* A study's life is run again and again, with the first write or sync failing, then the second, and
 * so on. What was acknowledged must be there, and the rest must be all there or not at all. */
#include "api/export.h"
#include "tests/check_main.h"
#include "tests/server/caller.h"
#include "tests/server/faulty_disk.h"

#include <sqlite3.h>
#include <string.h>

/* Each may be sent twice. One without a handler starts the daemon anew. */
static const struct {
    kg_handler *handler;
    const char *body;
} steps[] = {
    {NULL, NULL},
    {kg_handle_put,
     "{\"variables\": [{\"name\": \"x\", \"type\": \"int\", \"min\": 0, \"max\": 99}],"
     " \"objectives\": [{\"name\": \"y\", \"goal\": \"minimize\"}], \"seed\": 1}"},
    {kg_handle_ask, "key=a&lease_seconds=600"},
    {kg_handle_tell, "x,y\n100,1\n101,2\n101,2\n"},
    {NULL, NULL},
    {kg_handle_tell, "id=1&y=3"},
    {kg_handle_correct, "y=0"},
    {kg_handle_edit, "{\"variables\": [{\"name\": \"n\", \"type\": \"int\", \"min\": 0, \"max\": "
                     "1, \"default\": 1}]}"},
    {NULL, NULL},
};
enum { STEPS = COUNT_OF(steps) };

static const char *database;
static const char *contents_before[STEPS + 1];

static unsigned take(size_t step)
{
    if (steps[step].handler)
        return call(steps[step].handler, steps[step].body).status;
    close_service();
    return open_service(database) ? 200 : 0;
}

static const char *contents(void)
{
    kg_scope scope = {0};
    kg_study study;
    kg_trial_page page;
    kg_text text = {.arena = arena};
    if (kg_service_trials(service, &scope, "s", &(kg_trial_filter){.status = KG_STATUS_UNSAID},
                          &study, &page)) {
        kg_put(&text, kg_format(arena, "revision %d, best %d, %zu trials\n", (int)study.revision,
                                (int)study.best_id, kg_study_size(&study)));
        kg_table_header(&text, study.spec, KG_WORKSHEET);
        kg_table_rows(&text, study.spec, KG_WORKSHEET, &page.trials);
    } else {
        ck_assert_int_eq(scope.fault.code, KG_FAULT_UNKNOWN_STUDY);
        kg_put(&text, "no study");
    }
    kg_scope_close(&scope);
    return text.bytes;
}

static void check_integrity(void)
{
    sqlite3 *handle;
    char **table;
    ck_assert_int_eq(sqlite3_open(database, &handle), SQLITE_OK);
    ck_assert_int_eq(sqlite3_get_table(handle, "PRAGMA integrity_check", &table, NULL, NULL, NULL),
                     SQLITE_OK);
    ck_assert_str_eq(table[1], "ok");
    sqlite3_free_table(table);
    sqlite3_close(handle);
}

static void begin(disk_fault fault)
{
    close_service();
    disk_plan((disk_fault){0});
    remove_database(database);
    disk_mount();
    disk_plan(fault);
}

static void rehearse(void)
{
    database = make_database_folder();
    begin((disk_fault){0});
    for (size_t step = 0; step < STEPS; step++) {
        ck_assert_uint_eq(take(step) / 100, 2);
        contents_before[step + 1] = contents();
    }
    contents_before[0] = contents_before[1];
}

/* Nothing more gets written as the daemon ends, and then it starts on a sound disk. */
static void crash(bool loses_power)
{
    disk_plan((disk_fault){.at = 1, .lasting = true});
    close_service();
    if (loses_power)
        disk_lose_power(database);
    disk_plan((disk_fault){0});
    ck_assert(open_service(database));
}

typedef struct {
    disk_fault fault;
    enum { GOES_ON, IS_KILLED, LOSES_POWER } daemon;
} scenario;

static const scenario scenarios[] = {
    {{0}, GOES_ON},
    {{.full = true, .lasting = true}, GOES_ON},
    {{.lasting = true}, IS_KILLED},
    {{.lasting = true}, LOSES_POWER},
    {{.lasting = true, .eager = true}, LOSES_POWER},
};

static void recover(const scenario *what, size_t step, unsigned status)
{
    if (status)
        ck_assert_uint_eq(status, what->fault.full ? 507 : 500);
    if (what->daemon == GOES_ON && service) {
        ck_assert_str_eq(contents(), contents_before[step]);
        disk_plan((disk_fault){0});
        return;
    }
    crash(what->daemon == LOSES_POWER);
    if (strcmp(contents(), contents_before[step]) != 0)
        ck_assert_str_eq(contents(), contents_before[step + 1]);
}

/* Returns whether the run got as far as its fault. */
static bool run_with_fault(const scenario *what, size_t at)
{
    disk_fault fault = what->fault;
    fault.at = at;
    begin(fault);
    size_t step = 0;
    unsigned status;
    while (step < STEPS && (status = take(step)) / 100 == 2)
        step++;
    const bool reached = disk_has_failed();
    if (step < STEPS) {
        ck_assert(reached);
        recover(what, step, status);
        ck_assert_uint_eq(take(step++) / 100, 2);
    }
    crash(true);
    ck_assert_str_eq(contents(), contents_before[step]);
    check_integrity();
    return reached;
}

START_TEST(no_fault_gives_a_false_acknowledgement_or_damages_the_file)
{
    rehearse();
    size_t at = 1;
    while (run_with_fault(&scenarios[_i], at))
        at++;
    ck_assert_uint_gt(at, 100); /* or the faulty disk is not in use */
    close_service();
    remove_database_folder(database);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_fault_gives_a_false_acknowledgement_or_damages_the_file, 0,
                        (int)COUNT_OF(scenarios));
}
