/* The linker puts a hook into kg_propose, so that other requests land in the middle of an ask.
 * They run to their end inside it, which they could not if the ask held anything they need. */
#include "tests/check_main.h"
#include "tests/server/caller.h"

#define SPEC                                                                          \
    "{\"variables\": [{\"name\": \"x\", \"type\": \"int\", \"min\": 0, \"max\": 9}]," \
    " \"outputs\": [{\"name\": \"y\"}], \"budget\": 2, \"seed\": 1}"

static void (*interruption)(double proposed);

static bool succeeds(kg_handler *handler, const char *body)
{
    return call(handler, body).status / 100 == 2;
}

typedef kg_status proposer(const kg_resources *, const kg_problem *, const kg_history *,
                           const kg_request *, kg_proposal *, kg_error *);
proposer real_propose __asm__("__real_kg_propose");
proposer hooked_propose __asm__("__wrap_kg_propose");

kg_status hooked_propose(const kg_resources *resources, const kg_problem *problem,
                         const kg_history *history, const kg_request *wanted, kg_proposal *proposal,
                         kg_error *error)
{
    const kg_status status = real_propose(resources, problem, history, wanted, proposal, error);
    interruption(proposal->suggestions[0].point[0]);
    return status;
}

static void tell_at(double x)
{
    ck_assert(succeeds(kg_handle_tell, kg_format(arena, "x=%g&y=1", x)));
}

static void tell_elsewhere(double proposed)
{
    tell_at(proposed + 100);
}

static void spend_budget(double proposed)
{
    tell_at(proposed + 100);
    tell_at(proposed + 200);
}

static void edit_spec(double proposed)
{
    (void)proposed;
    ck_assert(succeeds(kg_handle_edit, "{\"variables\": [{\"name\": \"x\", \"max\": 1}]}"));
}

static void pause_study(double proposed)
{
    (void)proposed;
    ck_assert(succeeds(kg_handle_edit, "state=paused"));
}

static void recreate(double proposed)
{
    (void)proposed;
    ck_assert(succeeds(kg_handle_delete, "") && succeeds(kg_handle_put, SPEC));
}

static void hang_up(double proposed)
{
    (void)proposed;
    client_has_left = true;
}

static const struct {
    void (*interruption)(double proposed);
    bool commits;
    kg_fault_code code;
} cases[] = {
    {tell_elsewhere, .commits = true},
    {tell_at, .code = KG_FAULT_STALE},
    {spend_budget, .code = KG_FAULT_BUDGET_SPENT},
    {edit_spec, .code = KG_FAULT_STALE},
    {pause_study, .code = KG_FAULT_PAUSED},
    {recreate, .code = KG_FAULT_STALE},
    {hang_up, .code = KG_FAULT_CLIENT_GONE},
};

START_TEST(an_ask_commits_nothing_stale)
{
    const char *database = make_database_folder();
    ck_assert(open_service(database) && succeeds(kg_handle_put, SPEC));

    interruption = cases[_i].interruption;
    const outcome ask = call(kg_handle_ask, "");
    ck_assert_int_eq(ask.status == 200, cases[_i].commits);
    ck_assert_int_eq(ask.code, cases[_i].code);
    kg_scope scope = {0};
    kg_study study;
    ck_assert(kg_service_open(service, &scope, "s", &study));
    ck_assert_int_eq(study.counts[KG_STATUS_PENDING], cases[_i].commits);

    kg_scope_close(&scope);
    close_service();
    remove_database_folder(database);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_ask_commits_nothing_stale, 0, (int)COUNT_OF(cases));
}
