#include "clients/krigctl/link.h"

#include "clients/krigctl/console.h"
#include "clients/krigctl/stop.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

static const double first_pause = 0.05, longest_pause = 5, passing_seconds = 10,
                    parting_seconds = 3;

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

static void put_escaped(kg_text *out, const char *text)
{
    for (; *text; text++) {
        char escape[sizeof "%00"] = {*text};
        if (!isalnum((unsigned char)*text) && !strchr("._-", *text))
            (void)snprintf(escape, sizeof escape, "%%%02X", (unsigned char)*text);
        kg_put(out, escape);
    }
}

void kc_put_field(kg_text *form, const char *name, const char *value)
{
    if (form->size && form->bytes[form->size - 1] != '?')
        kg_put_char(form, '&');
    put_escaped(form, name);
    kg_put_char(form, '=');
    put_escaped(form, value);
}

kg_text kc_json_body(kg_arena *arena, const json_t *json)
{
    kg_text body = {.arena = arena};
    kg_json_value(&body, json);
    return body;
}

static uint64_t random_word(void)
{
    uint64_t word;
    if (getentropy(&word, sizeof word) != 0)
        abort(); /* a key that repeats would hand one trial to two workers */
    return word;
}

const char *kc_fresh_key(kg_arena *arena)
{
    return kg_format(arena, "%016" PRIx64 "%016" PRIx64, random_word(), random_word());
}

bool kc_read_file(kg_scope *scope, const char *path, kg_text *text)
{
    *text = (kg_text){.arena = &scope->arena};
    kg_put(text, "");
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    int error = file ? 0 : errno;
    while (file && !error && !feof(file)) {
        char chunk[BUFSIZ];
        const size_t size = fread(chunk, 1, sizeof chunk, file);
        error = ferror(file) ? errno : 0;
        kg_put_bytes(text, chunk, size);
    }
    if (file && file != stdin)
        (void)fclose(file);
    return !error || KC_FAIL(scope, "cannot read %s: %s", path, strerror(error));
}

static bool set_token(kg_scope *scope, CURL *curl)
{
    const char *token = setting("KRIGD_TOKEN"), *path = setting("KRIGD_TOKEN_FILE");
    kg_text file;
    if (!token && !path)
        return true;
    if (!token && !kc_read_file(scope, path, &file))
        return false;
    token = token ? token : file.bytes;
    size_t size = strlen(token);
    kg_trim(&token, &size);
    if (strcspn(token, " \t\r\n") < size)
        return KC_FAIL(scope, "the token must be one word; check KRIGD_TOKEN and KRIGD_TOKEN_FILE");
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, kg_copy_bytes(&scope->arena, token, size));
    return true;
}

static const char *base_url(kg_arena *arena, const char *study)
{
    const char *url = setting("KRIGD_URL");
    kg_text base = {.arena = arena};
    url = url ? url : "127.0.0.1:8951";
    kg_put(&base, strstr(url, "://") ? "" : "http://");
    kg_put(&base, url);
    kg_put(&base, base.bytes[base.size - 1] == '/' ? "v1/studies" : "/v1/studies");
    if (study) {
        kg_put_char(&base, '/');
        put_escaped(&base, study);
    }
    return base.bytes;
}

/* After a stop, a request has a moment to finish: it may be a result. */
static int should_abort(void *start, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                        curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return kc_stop_signal() && kc_now() > *(const double *)start + parting_seconds;
}

static void close_handle(void *curl)
{
    curl_easy_cleanup(curl);
}

bool kc_link_open(kg_scope *scope, const char *study, double patience, kc_link *link)
{
    CURL *curl = curl_easy_init();
    if (!curl)
        return KC_FAIL(scope, "cannot start libcurl");
    kg_scope_defer(scope, close_handle, curl);
    *link = (kc_link){curl, base_url(&scope->arena, study), patience};
    if (!kg_starts_with(link->base, "http://") && !kg_starts_with(link->base, "https://"))
        return KC_FAIL(scope, "KRIGD_URL must start with http:// or https://");
    /* A cluster's http_proxy leads to the internet, and has no business with the token. */
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "krigctl/" KG_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)passing_seconds);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L); /* an ask may rightly take minutes */
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_abort);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (setting("KRIGD_CA_FILE"))
        curl_easy_setopt(curl, CURLOPT_CAINFO, setting("KRIGD_CA_FILE"));
    return set_token(scope, curl);
}

static CURLcode transfer(CURL *curl, const char *url, const kc_request *request, kg_text *reply)
{
    /* Not straight into the arena, which may not unwind through libcurl. */
    char *bytes = NULL;
    size_t size = 0;
    FILE *sink = open_memstream(&bytes, &size);
    if (!sink)
        return CURLE_OUT_OF_MEMORY;
    double start = kc_now();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body.bytes ? request->body.bytes : "");
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
    curl_easy_setopt(curl, CURLOPT_HTTPGET, (long)(strcmp(request->method, "GET") == 0));
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, request->in_passing ? (long)passing_seconds : 0L);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, sink);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &start);
    const CURLcode code = curl_easy_perform(curl);
    const bool whole = fclose(sink) == 0;
    reply->size = 0;
    kg_put_bytes(reply, whole ? bytes : "", whole ? size : 0);
    free(bytes);
    return whole ? code : CURLE_OUT_OF_MEMORY;
}

typedef enum { ANSWERED, REFUSED, BUSY, AWAY } attempt;

static bool is_misconfigured(CURLcode code)
{
    return code == CURLE_URL_MALFORMAT || code == CURLE_PEER_FAILED_VERIFICATION ||
           code == CURLE_SSL_CACERT_BADFILE;
}

static void adopt_problem(kg_scope *scope, const kc_link *link, long status, const char *text)
{
    const json_t *problem = kg_json_load(text);
    const char *code = json_string_value(json_object_get(problem, "code"));
    const char *detail = json_string_value(json_object_get(problem, "detail"));
    if (!detail) {
        kg_blame(scope, KC_UNREACHABLE, NULL, "%s answers %ld, and not as krigd would", link->base,
                 status);
        return;
    }
    kg_blame(scope, KG_FAULT_INTERNAL, NULL, "%s%s", detail,
             status == 401 ? " (krigctl reads KRIGD_TOKEN)" : "");
    for (int known = 0; known < KG_FAULT_CODES; known++)
        if (kg_same_text(code, kg_fault_kinds[known].name))
            scope->fault.code = (kg_fault_code)known;
}

static attempt try_once(kg_scope *scope, const kc_link *link, const kc_request *request,
                        kg_text *reply)
{
    const char *url =
        kg_format(&scope->arena, "%s%s", link->base, request->suffix ? request->suffix : "");
    const CURLcode code = transfer(link->curl, url, request, reply);
    if (code != CURLE_OK) {
        kg_blame(scope, KC_UNREACHABLE, NULL, "cannot reach %s: %s", link->base,
                 curl_easy_strerror(code));
        return is_misconfigured(code) ? REFUSED : AWAY;
    }
    long status = 0;
    curl_easy_getinfo(link->curl, CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 == 2)
        return ANSWERED;
    adopt_problem(scope, link, status, reply->bytes);
    if (status == 429)
        return BUSY;
    return status >= 500 ? AWAY : REFUSED;
}

/* Workers that lost the daemon together should not all come back together. */
static double scatter(double seconds)
{
    return seconds * (0.5 + (double)(random_word() % 1024) / 2048);
}

bool kc_call(kg_scope *scope, const kc_link *link, kc_request request, kg_text *reply)
{
    const double idle_deadline = kc_now() + request.most_idle;
    double pause = first_pause, deadline = kc_now() + link->patience;
    kg_fault_code announced = KG_FAULT_WAITING_FOR_LEASES; /* how every study ends */
    for (;;) {
        const kg_mark mark = kg_arena_mark(&scope->arena);
        *reply = (kg_text){.arena = &scope->arena};
        const attempt outcome = try_once(scope, link, &request, reply);
        if (outcome == ANSWERED)
            return true;
        kg_arena_release(&scope->arena, mark);
        if (outcome == BUSY)
            deadline = kc_now() + link->patience;
        if (outcome == REFUSED || kc_now() >= (outcome == BUSY ? idle_deadline : deadline) ||
            request.in_passing || kc_stop_signal())
            return false;
        if (scope->fault.code != announced)
            kc_say("waiting: %s", scope->fault.detail);
        announced = scope->fault.code;
        if (!kc_sleep(scatter(pause)))
            return false;
        pause = fmin(1.5 * pause, longest_pause);
    }
}

bool kc_call_json(kg_scope *scope, const kc_link *link, kc_request request, json_t **reply)
{
    kg_text text;
    if (!kc_call(scope, link, request, &text))
        return false;
    *reply = kg_json_load(text.bytes);
    return json_is_object(*reply) ||
           KG_REFUSE(scope, KC_UNREACHABLE, NULL, "%s does not answer as krigd would", link->base);
}

bool kc_study_is_busy(const kg_fault *fault)
{
    return kg_fault_kinds[fault->code].status == 429;
}

bool kc_study_has_ended(const kg_fault *fault)
{
    return fault->code == KG_FAULT_BUDGET_SPENT || fault->code == KG_FAULT_SPACE_EXHAUSTED;
}
