#include "clients/krigctl/commands.h"

#include "clients/krigctl/console.h"
#include "clients/krigctl/summary.h"

#include <math.h>
#include <string.h>

static bool print_reply(kg_scope *scope, const kc_link *link, kc_request request)
{
    kg_text reply;
    if (!kc_call(scope, link, request, &reply))
        return false;
    (void)fwrite(reply.bytes, 1, reply.size, stdout);
    if (reply.size && reply.bytes[reply.size - 1] != '\n')
        putchar('\n');
    return true;
}

static bool read_input(kg_scope *scope, const kc_arguments *arguments, kg_text *text)
{
    return kc_read_file(scope, arguments->count ? arguments->words[0] : "-", text);
}

bool kc_create(kg_scope *scope, const kc_link *link, const kc_arguments *arguments)
{
    kc_request request = {.method = "PUT"};
    json_t *status;
    if (!read_input(scope, arguments, &request.body) ||
        !kc_call_json(scope, link, request, &status))
        return false;
    puts(kc_describe_study(&scope->arena, status));
    return true;
}

static bool list_studies(kg_scope *scope, const kc_link *link, bool as_json)
{
    kg_arena *arena = &scope->arena;
    for (kc_request request = {.method = "GET"};;) {
        json_t *page;
        if (!kc_call_json(scope, link, request, &page))
            return false;
        const json_t *studies = json_object_get(page, "studies");
        for (size_t s = 0; s < json_array_size(studies); s++)
            puts((as_json ? kg_json_dump : kc_describe_study)(arena, json_array_get(studies, s)));
        const char *next = json_string_value(json_object_get(page, "next"));
        if (!next)
            return true;
        request.suffix = kg_format(arena, "?after=%s", next);
    }
}

bool kc_status(kg_scope *scope, const kc_link *link, const kc_arguments *arguments)
{
    const kc_request request = {.method = "GET"};
    if (!arguments->study)
        return list_studies(scope, link, arguments->text[KC_JSON]);
    if (arguments->text[KC_JSON])
        return print_reply(scope, link, request);
    json_t *status;
    if (!kc_call_json(scope, link, request, &status))
        return false;
    puts(kc_describe_study(&scope->arena, status));
    return true;
}

kc_request kc_ask_request(kg_arena *arena, const kc_arguments *arguments, const char *key,
                          const char *worker, double lease_seconds)
{
    kg_text body = {.arena = arena};
    kg_put_char(&body, '{');
    kg_json_put_number(&body, "count", arguments->number[KC_COUNT]);
    kg_json_put_string(&body, "key", key);
    if (worker)
        kg_json_put_string(&body, "worker", worker);
    if (lease_seconds > 0)
        kg_json_put_number(&body, "lease_seconds", lease_seconds);
    kg_put_char(&body, '}');
    const double most_idle =
        arguments->text[KC_MAX_IDLE] ? arguments->number[KC_MAX_IDLE] : INFINITY;
    return (kc_request){.method = "POST", .suffix = "/ask", .body = body, .most_idle = most_idle};
}

bool kc_ask(kg_scope *scope, const kc_link *link, const kc_arguments *arguments)
{
    kg_arena *arena = &scope->arena;
    const char *key = arguments->text[KC_KEY];
    kc_request request = kc_ask_request(arena, arguments, key ? key : kc_fresh_key(arena),
                                        arguments->text[KC_WORKER], arguments->number[KC_LEASE]);
    if (arguments->text[KC_CSV]) {
        request.suffix = "/ask?format=csv";
        return print_reply(scope, link, request);
    }
    json_t *answer;
    if (!kc_call_json(scope, link, request, &answer))
        return false;
    const json_t *trials = json_object_get(answer, "trials");
    for (size_t t = 0; t < json_array_size(trials); t++)
        puts(kg_json_dump(arena, json_array_get(trials, t)));
    return true;
}

static bool send_records(kg_scope *scope, const kc_link *link, const kc_arguments *arguments,
                         kg_text records)
{
    const kc_request request = {
        .method = "POST",
        .suffix = kg_format(&scope->arena, "/tell?%s", arguments->query.bytes),
        .body = records,
    };
    if (arguments->text[KC_JSON])
        return print_reply(scope, link, request);
    json_t *receipt;
    if (!kc_call_json(scope, link, request, &receipt))
        return false;
    const json_t *warnings = json_object_get(receipt, "warnings");
    for (size_t w = 0; w < json_array_size(warnings); w++)
        kc_say("warning: %s", json_string_value(json_array_get(warnings, w)));
    const json_int_t all = (json_int_t)json_array_size(json_object_get(receipt, "trials"));
    const json_int_t repeats = json_integer_value(json_object_get(receipt, "duplicates"));
    printf("%lld %s, %lld already known\n", all - repeats,
           arguments->text[KC_DRY_RUN] ? "would be recorded" : "recorded", repeats);
    return true;
}

bool kc_tell(kg_scope *scope, const kc_link *link, const kc_arguments *arguments)
{
    kg_text form = {.arena = &scope->arena};
    for (size_t w = 0; w < arguments->count; w++) {
        const char *word = arguments->words[w], *equals = strchr(word, '=');
        if (!equals)
            return KC_FAIL(scope, "\"%s\" is not NAME=VALUE; for a file, use krigctl import", word);
        kc_put_field(&form, kg_copy_bytes(form.arena, word, (size_t)(equals - word)), equals + 1);
    }
    return send_records(scope, link, arguments, form);
}

bool kc_import(kg_scope *scope, const kc_link *link, const kc_arguments *arguments)
{
    kg_text records;
    return read_input(scope, arguments, &records) && send_records(scope, link, arguments, records);
}

bool kc_export(kg_scope *scope, const kc_link *link, const kc_arguments *arguments)
{
    (void)arguments;
    return print_reply(scope, link, (kc_request){.method = "GET", .suffix = "/trials?format=csv"});
}
