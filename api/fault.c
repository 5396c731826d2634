#include "api/fault.h"

#include <stdio.h>

const kg_fault_kind kg_fault_kinds[KG_FAULT_CODES] = {
    [KG_FAULT_MALFORMED_JSON] = {"malformed_json", 400, "The body is not valid JSON"},
    [KG_FAULT_CLIENT_GONE] = {"client_gone", 400, "The client has closed the connection"},
    [KG_FAULT_UNAUTHORIZED] = {"unauthorized", 401, "A token is needed"},
    [KG_FAULT_FORBIDDEN] = {"forbidden", 403, "The token does not allow this"},
    [KG_FAULT_FOREIGN_ORIGIN] = {"foreign_origin", 403, "The origin is not admitted"},
    [KG_FAULT_FOREIGN_HOST] = {"foreign_host", 403, "The host name is not admitted"},
    [KG_FAULT_UNKNOWN_ROUTE] = {"unknown_route", 404, "No such route"},
    [KG_FAULT_UNKNOWN_STUDY] = {"unknown_study", 404, "No such study"},
    [KG_FAULT_UNKNOWN_TRIAL] = {"unknown_trial", 404, "No such trial"},
    [KG_FAULT_METHOD_NOT_ALLOWED] = {"method_not_allowed", 405, "The route has no such method"},
    [KG_FAULT_SPEC_CONFLICT] = {"spec_conflict", 409, "The study exists with another spec"},
    [KG_FAULT_RESULT_CONFLICT] = {"result_conflict", 409, "The trial has another result"},
    [KG_FAULT_CONFIRMATION_NEEDED] = {"confirmation_needed", 409, "The study holds results"},
    [KG_FAULT_CANCELLED] = {"trial_cancelled", 409, "The trial was cancelled"},
    [KG_FAULT_BUDGET_SPENT] = {"budget_spent", 409, "The budget is spent"},
    [KG_FAULT_SPACE_EXHAUSTED] = {"space_exhausted", 409, "Every point has been tried"},
    [KG_FAULT_NO_RESULTS] = {"no_results", 409, "There is nothing to model yet"},
    [KG_FAULT_TOO_LARGE] = {"too_large", 413, "The request is too large"},
    [KG_FAULT_UNSUPPORTED_MEDIA] = {"unsupported_media_type", 415, "The body's type is not read"},
    [KG_FAULT_INVALID] = {"invalid_value", 422, "A value cannot be used"},
    [KG_FAULT_UNKNOWN_KEY] = {"unknown_key", 422, "A key is not known"},
    [KG_FAULT_MISSING] = {"missing_value", 422, "A value is missing"},
    [KG_FAULT_AMBIGUOUS] = {"ambiguous_value", 422, "A value can be read in two ways"},
    [KG_FAULT_UNDECODABLE] = {"undecodable_text", 422, "The text is in another encoding"},
    [KG_FAULT_MALFORMED_CSV] = {"malformed_csv", 422, "The body is not a table of this study"},
    [KG_FAULT_LIMIT] = {"limit_exceeded", 422, "A limit is exceeded"},
    [KG_FAULT_PAUSED] = {"paused", 429, "The study is paused"},
    [KG_FAULT_TOO_MANY_PENDING] = {"too_many_pending", 429, "Too many trials are pending"},
    [KG_FAULT_WAITING_FOR_LEASES] = {"waiting_for_leases", 429, "What is left is leased"},
    [KG_FAULT_INTERNAL] = {"internal_error", 500, "The server failed"},
    [KG_FAULT_STALE] = {"study_changing", 503, "The study keeps changing"},
    [KG_FAULT_OVERLOADED] = {"overloaded", 503, "The server is too busy"},
    [KG_FAULT_STOPPING] = {"stopping", 503, "The server is stopping"},
    [KG_FAULT_DISK_FULL] = {"disk_full", 507, "The disk is full"},
};

typedef struct {
    char *at;
    const char *last;
} cursor;

static void put(cursor *out, const char *text)
{
    while (*text && out->at < out->last)
        *out->at++ = *text++;
    *out->at = '\0';
}

static void put_index(cursor *out, size_t index)
{
    char digits[24];
    (void)snprintf(digits, sizeof digits, "%zu", index);
    put(out, digits);
}

/* RFC 6901. */
static void put_pointer(cursor *out, const kg_path *path)
{
    if (!path || path->step == KG_IN_BODY)
        return;
    put_pointer(out, path->parent);
    put(out, "/");
    if (path->step == KG_IN_ITEM) {
        put_index(out, path->index);
        return;
    }
    for (const char *c = path->key; *c; c++) {
        if (*c == '~' || *c == '/')
            put(out, *c == '~' ? "~0" : "~1");
        else
            put(out, (char[]){*c, '\0'});
    }
}

void kg_path_print(const kg_path *path, char *out, size_t size)
{
    cursor end = {out, out + size - 1};
    *out = '\0';
    if (!path)
        return;
    const kg_path *root = path;
    while (root->parent)
        root = root->parent;

    /* A flat record has no nesting, so the innermost key alone names the place. */
    if (root->step == KG_IN_LINE) {
        put(&end, "line ");
        put_index(&end, root->index);
        put(&end, path->key ? ", column " : "");
        put(&end, path->key ? path->key : "");
    } else if (root->step != KG_IN_FORM && root->step != KG_IN_QUERY) {
        put_pointer(&end, path);
    } else if (path->key && root->step == KG_IN_FORM) {
        put_pointer(&end, KG_AT(NULL, path->key));
    } else if (path->key) {
        put(&end, "?");
        put(&end, path->key);
    }
}
