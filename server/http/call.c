#include "server/http/call.h"

#include "server/http/access.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_BODY_MIB = 32, ATTEMPTS = 16 };

const char *kg_call_header(const kg_call *call, const char *name)
{
    return MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, name);
}

static void attempt(kg_call *call, bool (*step)(void *context), void *context)
{
    call->refused = call->refused || !kg_scope_try(&call->exchange.scope, step, context);
}

static bool check_size(kg_call *call, unsigned long long size)
{
    return size <= (unsigned long long)LARGEST_BODY_MIB << 20 ||
           KG_REFUSE(&call->exchange.scope, KG_FAULT_TOO_LARGE, NULL,
                     "the limit for a body is %d MiB; send it in several parts", LARGEST_BODY_MIB);
}

typedef struct {
    kg_call *call;
    const char *method, *path, *token;
} opening;

static bool admit(void *context)
{
    const opening *self = context;
    kg_call *call = self->call;
    const kg_credentials from = {kg_call_header(call, MHD_HTTP_HEADER_HOST),
                                 kg_call_header(call, MHD_HTTP_HEADER_ORIGIN),
                                 kg_call_header(call, MHD_HTTP_HEADER_AUTHORIZATION)};
    const bool routed = kg_route_find(&call->exchange, self->method, self->path, &call->route);
    const bool is_public = routed && call->route->operation.traits & KG_PUBLIC;
    if (!kg_access_check(&call->exchange.scope, self->token, &from, is_public) || !routed)
        return false;
    const char *length = kg_call_header(call, MHD_HTTP_HEADER_CONTENT_LENGTH);
    const unsigned long long size = length ? strtoull(length, NULL, 10) : 0;
    if (!check_size(call, size))
        return false;
    if (size)
        kg_text_reserve(&call->upload, size);
    return true;
}

void kg_call_begin(kg_call *call, const char *method, const char *path, const char *token)
{
    call->upload.arena = &call->exchange.scope.arena;
    attempt(call, admit, &(opening){call, method, path, token});
}

typedef struct {
    kg_call *call;
    const char *bytes;
    size_t size;
} piece;

static bool keep_piece(void *context)
{
    const piece *self = context;
    if (!check_size(self->call, self->call->upload.size + self->size))
        return false;
    kg_put_bytes(&self->call->upload, self->bytes, self->size);
    return true;
}

void kg_call_receive(kg_call *call, const char *bytes, size_t size)
{
    attempt(call, keep_piece, &(piece){call, bytes, size});
}

typedef struct {
    const kg_type *type;
    json_t *parameters;
} collection;

static enum MHD_Result collect(void *context, enum MHD_ValueKind kind, const char *key,
                               const char *value)
{
    (void)kind;
    const collection *self = context;
    if (*key)
        kg_query_add(self->type, self->parameters, key, value ? value : "");
    return MHD_YES;
}

static bool decode(void *context)
{
    kg_call *call = context;
    kg_exchange *x = &call->exchange;
    const kg_operation *operation = &call->route->operation;
    collection query = {operation->query, json_object()};
    MHD_get_connection_values(call->connection, MHD_GET_ARGUMENT_KIND, collect, &query);
    if (!kg_query_decode(&x->scope, operation->query, query.parameters, &x->query))
        return false;
    const char *accept = kg_call_header(call, MHD_HTTP_HEADER_ACCEPT);
    x->wants_csv = x->query.format == KG_FORMAT_UNSAID ? accept && strcasestr(accept, "text/csv")
                                                       : x->query.format == KG_FORMAT_CSV;
    return !operation->body || kg_body_decode(&x->scope, &call->upload,
                                              kg_call_header(call, MHD_HTTP_HEADER_CONTENT_TYPE),
                                              x->query.charset, &x->body);
}

static bool dispatch(void *context)
{
    kg_call *call = context;
    kg_exchange *x = &call->exchange;
    kg_mark const mark = kg_arena_mark(&x->scope.arena);
    for (size_t tried = 1;; tried++) {
        x->reply = (kg_reply){
            .status = MHD_HTTP_OK, .content_type = KG_JSON_TYPE, .text.arena = &x->scope.arena};
        if (call->route->handle(x))
            break;
        if (x->scope.fault.code != KG_FAULT_STALE || tried == ATTEMPTS)
            return false;
        kg_arena_release(&x->scope.arena, mark);
    }
    if (x->reply.text.size && kg_same_text(x->reply.content_type, KG_JSON_TYPE))
        kg_put_char(&x->reply.text, '\n');
    return true;
}

void kg_call_handle(kg_call *call)
{
    attempt(call, decode, call);
    attempt(call, dispatch, call);
}
