#include "server/study/rules.h"
#include "tests/check_main.h"

static const struct {
    int64_t pending, completed;
    kg_study_state state;
    bool leased;
    size_t count; /* of 10 that are wanted; 0 for a refusal */
    kg_fault_code code;
} gates[] = {
    {0, 0, KG_RUNNING, false, .count = 4},
    {1, 5, KG_RUNNING, false, .count = 2},
    {4, 0, KG_RUNNING, true, .code = KG_FAULT_TOO_MANY_PENDING},
    {0, 0, KG_PAUSED, false, .code = KG_FAULT_PAUSED},
    {1, 7, KG_RUNNING, true, .code = KG_FAULT_WAITING_FOR_LEASES},
    {1, 7, KG_RUNNING, false, .code = KG_FAULT_BUDGET_SPENT},
    {1, 9, KG_PAUSED, true, .code = KG_FAULT_BUDGET_SPENT},
};

START_TEST(asks_are_gated)
{
    const kg_spec spec = {.budget = 8, .max_pending = 4};
    const kg_study study = {.spec = &spec,
                            .state = gates[_i].state,
                            .counts = {gates[_i].pending, gates[_i].completed, 0, 50, 50}};
    kg_scope scope = {0};
    size_t count = 10;
    const bool allowed = kg_rule_allow(&scope, &study, gates[_i].leased, &count);
    ck_assert_uint_eq(allowed ? count : 0, gates[_i].count);
    ck_assert_int_eq(scope.fault.code, gates[_i].code);
}
END_TEST

START_TEST(leases_run_on_uptime_whatever_the_clock_says)
{
    kg_trial_row trial = {.status = KG_STATUS_PENDING};
    ck_assert(!kg_rule_renew(&trial, 0, (kg_now){.uptime = 1}));
    ck_assert(kg_rule_renew(&trial, 60, (kg_now){INT64_MAX, 5}));
    ck_assert_double_eq(trial.deadline, 65);
    kg_rule_expire(&trial);
    ck_assert(kg_rule_renew(&trial, 0, (kg_now){1, 100}));
    ck_assert_int_eq(trial.status, KG_STATUS_PENDING);
    ck_assert_double_eq(trial.deadline, 160);
    trial.status = KG_STATUS_CANCELLED;
    ck_assert(!kg_rule_renew(&trial, 60, (kg_now){1, 200}));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, asks_are_gated, 0, (int)COUNT_OF(gates));
    tcase_add_test(tests, leases_run_on_uptime_whatever_the_clock_says);
}
