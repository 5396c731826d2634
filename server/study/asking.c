/* An ask takes a snapshot, proposes with no lock held but its turn, and commits if nothing that
 * matters has changed since. */
#include "server/study/marks.h"
#include "server/study/service_parts.h"

#include <math.h>

typedef struct {
    kg_service *service;
    kg_scope *scope;
    const kg_ask *ask;
    kg_answer *answer;
    int64_t spec_tag; /* by which the ask was decoded */

    kg_study study;
    bool repeated, leased;
    kg_history history;
    kg_request request;
    kg_proposal proposal;
} asking;

static bool allow(kg_db *db, asking *self, const kg_study *study, size_t *count)
{
    self->leased = study->counts[KG_STATUS_PENDING] && kg_db_leased_trial(db, study, INFINITY);
    return kg_rule_allow(self->scope, study, self->leased, count);
}

static bool take_snapshot(kg_db *db, const kg_study *study, void *context)
{
    asking *self = context;
    const char *key = self->ask->key;
    if (study->spec_tag != self->spec_tag)
        return kg_refuse_stale(self->scope);
    self->repeated = key && kg_db_next_marked(db, study, kg_ask_mark(&self->scope->arena, key), 0);
    if (self->repeated)
        return true;
    self->request = self->ask->request;
    self->request.budget = study->spec->budget;
    if (!allow(db, self, study, &self->request.count))
        return false;
    self->history = kg_db_numbers(db, study, 0).history;
    self->request.state = kg_db_search_state(db, study);
    return true;
}

static bool hand_out_again(kg_ledger *ledger, void *context)
{
    asking *self = context;
    kg_arena *arena = &self->scope->arena;
    const kg_study *study = &ledger->study;
    const kg_trial_mark mark = kg_ask_mark(arena, self->ask->key);
    size_t count = 0;
    for (int64_t id = 0; (id = kg_db_next_marked(ledger->db, study, mark, id));)
        count++;
    kg_trial_row *trials = KG_NEW(arena, kg_trial_row, count);
    self->answer->trials = (kg_trial_list){count, trials};
    for (size_t t = 0; t < count; t++) {
        const int64_t id = kg_db_next_marked(ledger->db, study, mark, t ? trials[t - 1].id : 0);
        if (!kg_require_trial(ledger->db, self->scope, study, id, NULL, &trials[t]))
            return false;
        /* The study's default must not replace a length that was chosen for this trial. */
        const bool chosen = self->ask->lease_seconds != study->spec->lease_seconds;
        kg_ledger_renew(ledger, &trials[t], chosen ? self->ask->lease_seconds : 0);
    }
    return kg_ledger_afford_reply(ledger, &self->answer->trials);
}

static kg_status run_search(const kg_resources *resources, void *context, kg_error *error)
{
    asking *self = context;
    const kg_problem *problem = &self->study.spec->problem;
    /* Only now, so that asks which wait for a slot hold no more than their snapshots. */
    kg_expect(self->scope, kg_propose_bytes(problem, &self->history, &self->request));
    return kg_propose(resources, problem, &self->history, &self->request, &self->proposal, error);
}

static bool propose(asking *self)
{
    kg_scope *scope = self->scope;
    if (kg_compute_run(self->service->compute, scope, run_search, self))
        return true;
    if (scope->fault.code == KG_FAULT_SPACE_EXHAUSTED && self->leased)
        kg_blame(
            scope, KG_FAULT_WAITING_FOR_LEASES, NULL,
            "every point is tried or leased out; ask again later, in case a lease has run out");
    return false;
}

/* Whether a tell has brought one of the proposed points while the search ran. */
static bool was_overtaken(kg_ledger *ledger, const asking *self, size_t count)
{
    if (ledger->study.last_id == self->study.last_id)
        return false;
    const kg_history added = kg_db_numbers(ledger->db, &ledger->study, self->study.last_id).history;
    for (size_t t = 0; t < added.count; t++)
        for (size_t s = 0; s < count; s++)
            if (kg_same_numbers(added.trials[t].point, self->proposal.suggestions[s].point,
                                self->study.spec->variables.count))
                return true;
    return false;
}

static bool hand_out(kg_ledger *ledger, void *context)
{
    asking *self = context;
    kg_arena *arena = &self->scope->arena;
    const kg_study *study = &ledger->study;
    size_t count = self->proposal.count;
    if (!kg_require_client(self->scope) || !allow(ledger->db, self, study, &count))
        return false;
    if (was_overtaken(ledger, self, count))
        return kg_refuse_stale(self->scope);

    kg_trial_row *trials = KG_NEW(arena, kg_trial_row, count);
    self->answer->trials = (kg_trial_list){count, trials};
    for (size_t t = 0; t < count; t++) {
        trials[t] = kg_rule_hand_out(arena, study->spec, self->ask, &self->proposal.suggestions[t],
                                     ledger->now);
        if (!kg_ledger_add(ledger, &trials[t]))
            return false;
        if (self->ask->key)
            kg_db_add_mark(ledger->db, study, kg_ask_mark(arena, self->ask->key), trials[t].id);
    }
    kg_db_save_search_state(ledger->db, study, self->proposal.state);
    return kg_ledger_afford_reply(ledger, &self->answer->trials);
}

static bool take_turn(void *context)
{
    asking *self = context;
    if (!kg_require_client(self->scope) ||
        !kg_service_read(self->service, self->scope, self->study.name, take_snapshot, self,
                         &self->study) ||
        (!self->repeated && !propose(self)) ||
        !kg_service_write(self->service, self->scope, &self->study,
                          self->repeated ? hand_out_again : hand_out, self))
        return false;
    self->answer->revision = self->study.revision;
    return true;
}

bool kg_service_ask(kg_service *service, kg_scope *scope, const kg_study *study, const kg_ask *ask,
                    kg_answer *answer)
{
    asking self = {.service = service,
                   .scope = scope,
                   .ask = ask,
                   .answer = answer,
                   .spec_tag = study->spec_tag,
                   .study = *study};
    /* Asks of one study take turns, so that each sees the trials of those before it. */
    kg_waiter turn;
    kg_queue_join(&service->askers, &turn, study->name, true);
    (void)kg_queue_wait(&service->askers, &turn, NULL);
    const bool done = kg_scope_try(scope, take_turn, &self);
    kg_queue_leave(&service->askers, &turn, true);
    return done;
}
