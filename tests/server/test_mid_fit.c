/* The linker puts a hook into kg_propose, so that other requests land in the middle of an ask.
 * They run to their end inside it, which they could not if the ask held anything they need. */
#include "server/http/handlers.h"
#include "tests/check_main.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SPEC                                                                          \
    "{\"variables\": [{\"name\": \"x\", \"type\": \"int\", \"min\": 0, \"max\": 9}]," \
    " \"outputs\": [{\"name\": \"y\"}], \"budget\": 2, \"seed\": 1}"

static kg_service *service;
static void (*interruption)(double proposed);
static kg_fault_code last_fault;

typedef struct {
    kg_exchange exchange;
    kg_handler *handler;
} request;

static bool run(void *context)
{
    request *self = context;
    return self->handler(&self->exchange);
}

static bool call(kg_handler *handler, kg_body_format format, const char *body)
{
    request self = {{.service = service, .rank = KG_OWNER, .name = "s", .body = {format, body}},
                    handler};
    self.exchange.reply.text.arena = &self.exchange.scope.arena;
    const bool done = kg_scope_try(&self.exchange.scope, run, &self);
    last_fault = self.exchange.scope.fault.code;
    kg_scope_close(&self.exchange.scope);
    return done;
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
    ck_assert(call(kg_handle_tell, KG_BODY_FORM, kg_format(arena, "x=%g&y=1", x)));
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
    ck_assert(
        call(kg_handle_edit, KG_BODY_JSON, "{\"variables\": [{\"name\": \"x\", \"max\": 1}]}"));
}

static void pause_study(double proposed)
{
    (void)proposed;
    ck_assert(call(kg_handle_edit, KG_BODY_FORM, "state=paused"));
}

static void recreate(double proposed)
{
    (void)proposed;
    ck_assert(call(kg_handle_delete, KG_BODY_EMPTY, "") && call(kg_handle_put, KG_BODY_JSON, SPEC));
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
};

START_TEST(an_ask_commits_nothing_stale)
{
    char folder[] = "/tmp/krigd-test-XXXXXX";
    ck_assert_ptr_nonnull(mkdtemp(folder));
    const char *database = kg_format(arena, "%s/db", folder);
    kg_error error;
    kg_scopes_init();
    service = kg_service_create(&(kg_service_settings){database, .threads = 1}, &error);
    ck_assert(service && call(kg_handle_put, KG_BODY_JSON, SPEC));

    interruption = cases[_i].interruption;
    ck_assert_int_eq(call(kg_handle_ask, KG_BODY_EMPTY, ""), cases[_i].commits);
    ck_assert_int_eq(last_fault, cases[_i].code);
    kg_scope scope = {0};
    kg_study study;
    ck_assert(kg_service_open(service, &scope, "s", &study));
    ck_assert_int_eq(study.counts[KG_STATUS_PENDING], cases[_i].commits);

    kg_scope_close(&scope);
    kg_service_destroy(service);
    unlink(database);
    unlink(kg_format(arena, "%s-lock", database));
    rmdir(folder);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_ask_commits_nothing_stale, 0, (int)COUNT_OF(cases));
}
