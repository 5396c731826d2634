#include "server/http/routes.h"

#include "api/best.h"
#include "api/break_even.h"
#include "api/compare.h"
#include "api/spec_edit.h"
#include "server/http/handlers.h"

#include <stdlib.h>
#include <string.h>

#define STUDY "/v1/studies/{name}"
#define TRIAL STUDY "/trials/{id}"

static const kg_type health_type = {
    "Health",
    (const kg_field[]){
        {KG_REPLY("status", KG_F_TEXT), .help = "Always \"ok\"."},
        {KG_REPLY("version", KG_F_TEXT), .help = "The version of krigd."},
        {0},
    },
};

static const kg_type any_object = {0};

static const kg_route routes[] = {
    {kg_handle_list,
     {"GET", "/v1/studies", "listStudies", "List the studies", &kg_list_query,
      .reply = &kg_study_page_type, .traits = KG_CACHED}},
    {kg_handle_put,
     {"PUT", STUDY, "createStudy", "Create a study, unless it exists with this spec",
      &kg_body_query, .body = &kg_spec_type, .reply = &kg_study_type,
      .traits = KG_CREATES | KG_WORKS}},
    {kg_handle_status,
     {"GET", STUDY, "getStudy", "Get a study's status", &kg_status_query, .reply = &kg_study_type,
      .traits = KG_CACHED}},
    {kg_handle_edit,
     {"PATCH", STUDY, "editStudy", "Edit the spec, or pause or resume the study", &kg_body_query,
      .body = &kg_edit_type, .reply = &kg_study_type, .traits = KG_TAKES_FORM | KG_BODY_OPTIONAL}},
    {kg_handle_delete,
     {"DELETE", STUDY, "deleteStudy", "Delete a study", &kg_delete_query, .reply = NULL}},
    {kg_handle_ask,
     {"POST", STUDY "/ask", "ask", "Get trials to run", &kg_ask_query, .body = &kg_ask_type,
      .reply = &kg_answer_type,
      .traits = KG_TAKES_FORM | KG_BODY_OPTIONAL | KG_GIVES_CSV | KG_WORKS | KG_COMPUTES}},
    {kg_handle_tell,
     {"POST", STUDY "/tell", "tell", "Record results, all or nothing", &kg_tell_query,
      .body = &kg_record_type, .other_body = &kg_batch_type, .reply = &kg_receipt_type,
      .traits = KG_TAKES_FORM | KG_TAKES_CSV | KG_WORKS}},
    {kg_handle_trials,
     {"GET", STUDY "/trials", "listTrials", "List or export trials", &kg_trials_query,
      .reply = &kg_trial_page_type, .traits = KG_GIVES_CSV}},
    {kg_handle_trial,
     {"GET", TRIAL, "getTrial", "Get one trial", &kg_no_query, .reply = &kg_trial_type}},
    {kg_handle_correct,
     {"PATCH", TRIAL, "correctTrial", "Correct or cancel a trial", &kg_body_query,
      .body = &kg_correction_type, .reply = &kg_trial_type, .traits = KG_TAKES_FORM}},
    {kg_handle_heartbeat,
     {"POST", TRIAL "/heartbeat", "heartbeat", "Renew a trial's lease", &kg_body_query,
      .body = &kg_heartbeat_type, .reply = &kg_trial_type,
      .traits = KG_TAKES_FORM | KG_BODY_OPTIONAL | KG_WORKS}},
    {kg_handle_best,
     {"GET", STUDY "/best", "getBest", "Get the best trials, and the model's recommendation",
      &kg_best_query, .reply = &kg_best_type, .traits = KG_COMPUTES}},
    {kg_handle_predict,
     {"POST", STUDY "/predict", "predict", "Get the posterior at given points", &kg_ask_query,
      .body = &kg_predict_type, .reply = &kg_predictions_type,
      .traits = KG_GIVES_CSV | KG_READS | KG_COMPUTES}},
    {kg_handle_model,
     {"GET", STUDY "/model", "getModel", "Get what was fitted, and how good it is",
      &kg_report_query, .reply = &kg_reports_type, .traits = KG_COMPUTES}},
    {kg_handle_compare,
     {"POST", STUDY "/model/compare", "compareModels", "Compare several model settings",
      &kg_body_query, .body = &kg_comparison_type, .reply = &kg_compared_type,
      .traits = KG_BODY_OPTIONAL | KG_READS | KG_COMPUTES}},
    {kg_handle_break_even,
     {"GET", STUDY "/break-even", "getBreakEven", "Reckon when the surrogate has paid for itself",
      &kg_break_even_query, .reply = &kg_break_even_type, .traits = KG_COMPUTES}},
    {kg_handle_metrics,
     {"GET", "/metrics", "metrics", "Get metrics for Prometheus", &kg_no_query,
      .traits = KG_GIVES_TEXT}},
    {kg_handle_health,
     {"GET", "/healthz", "health", "Check that the daemon answers", &kg_no_query,
      .reply = &health_type, .traits = KG_PUBLIC}},
    {kg_handle_openapi,
     {"GET", "/openapi.json", "openapi", "Get this document", &kg_no_query, .reply = &any_object,
      .traits = KG_PUBLIC}},
    {kg_handle_page, {"GET", "/", .query = &kg_no_query, .traits = KG_PUBLIC | KG_CACHED}},
    {kg_handle_asset,
     {"GET", "/assets/{file}", .query = &kg_no_query, .traits = KG_PUBLIC | KG_CACHED}},
};

enum { ROUTE_COUNT = sizeof routes / sizeof *routes };
enum { UNROUTED = ROUTE_COUNT, DASHBOARD };
_Static_assert((int)DASHBOARD < KG_MOST_ROUTES, "each route needs its counters");

size_t kg_route_number(const kg_route *route)
{
    if (!route)
        return UNROUTED;
    return route->operation.id ? (size_t)(route - routes) : DASHBOARD;
}

const char *kg_route_label(size_t number)
{
    if (number < ROUTE_COUNT)
        return routes[number].operation.id;
    return number == DASHBOARD ? "dashboard" : "none";
}

bool kg_handle_health(kg_exchange *x)
{
    kg_put(&x->reply.text, "{\"status\":\"ok\",\"version\":\"" KG_VERSION "\"}");
    return true;
}

bool kg_handle_openapi(kg_exchange *x)
{
    kg_openapi document = kg_openapi_begin();
    for (size_t r = 0; r < ROUTE_COUNT; r++)
        if (routes[r].operation.id) /* the dashboard's files are no part of the API */
            kg_openapi_add(&document, &routes[r].operation);
    kg_json_value(&x->reply.text, document.root);
    return true;
}

typedef struct {
    const char *name, *id, *file;
} path_parts;

static bool matches(const char *pattern, const char *path, path_parts *parts)
{
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        if (strcmp(pattern, "{file}") == 0) {
            parts->file = path;
            return true;
        }
        const bool is_id = kg_starts_with(pattern, "{id}");
        const size_t length = is_id ? strspn(path, "0123456789") : strcspn(path, "/");
        if (length == 0)
            return false;
        *(is_id ? &parts->id : &parts->name) = path;
        path += length;
        pattern = strchr(pattern, '}') + 1;
    }
    return *path == '\0' || strcmp(path, "/") == 0;
}

bool kg_route_find(kg_exchange *exchange, const char *method, const char *path,
                   const kg_route **route)
{
    kg_arena *arena = &exchange->scope.arena;
    const char *allowed = NULL;
    method = strcmp(method, "HEAD") == 0 ? "GET" : method;
    for (size_t r = 0; r < ROUTE_COUNT; r++) {
        const kg_operation *operation = &routes[r].operation;
        path_parts parts = {"", "", ""};
        if (!matches(operation->path, path, &parts))
            continue;
        if (strcmp(operation->method, method) != 0) {
            allowed = allowed ? kg_format(arena, "%s, %s", allowed, operation->method)
                              : operation->method;
            continue;
        }
        exchange->name = kg_copy_bytes(arena, parts.name, strcspn(parts.name, "/"));
        exchange->id = strtoll(parts.id, NULL, 10);
        exchange->file = kg_copy_text(arena, parts.file);
        *route = &routes[r];
        return true;
    }
    exchange->reply.allow = allowed;
    if (allowed)
        return KG_REFUSE(&exchange->scope, KG_FAULT_METHOD_NOT_ALLOWED, NULL,
                         "%.20s does not work here; use %s", method, allowed);
    return KG_REFUSE(&exchange->scope, KG_FAULT_UNKNOWN_ROUTE, NULL,
                     "there is nothing at %.200s; studies are under /v1/studies/NAME, and "
                     "/openapi.json lists every route",
                     path);
}
