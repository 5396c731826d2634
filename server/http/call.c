#include "server/http/call.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_BODY_MIB = 32, ATTEMPTS = 16 };

const char *kg_call_header(const kg_call *call, const char *name)
{
    return MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, name);
}

bool kg_call_is_preflight(const kg_call *call)
{
    return strcmp(call->method, MHD_HTTP_METHOD_OPTIONS) == 0 &&
           kg_call_header(call, MHD_HTTP_HEADER_ORIGIN);
}

unsigned long long kg_call_length(const kg_call *call)
{
    const char *length = kg_call_header(call, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length ? strtoull(length, NULL, 10) : 0;
}

static void attempt(kg_call *call, bool (*step)(void *context), void *context)
{
    call->refused = call->refused || !kg_scope_persist(&call->exchange.scope, step, context);
}

static bool make_room(kg_call *call, unsigned long long more)
{
    kg_scope *scope = &call->exchange.scope;
    kg_text *upload = &call->upload;
    if (more > ((size_t)LARGEST_BODY_MIB << 20) - upload->size)
        return KG_REFUSE(scope, KG_FAULT_TOO_LARGE, NULL,
                         "the limit for a body is %d MiB; send it in several parts",
                         LARGEST_BODY_MIB);
    if (more == 0 || upload->size + more < upload->capacity)
        return true;
    if (!kg_afford(scope, 2 * upload->capacity + more, "a body of this size"))
        return false;
    kg_text_reserve(upload, more);
    return true;
}

static bool has_left(void *connection)
{
    struct pollfd peer = {
        .fd = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        .events = POLLRDHUP};
    return poll(&peer, 1, 0) == 1;
}

static bool admit(void *context)
{
    kg_call *call = context;
    kg_exchange *x = &call->exchange;
    const kg_credentials from = {kg_call_header(call, MHD_HTTP_HEADER_HOST),
                                 kg_call_header(call, MHD_HTTP_HEADER_ORIGIN),
                                 kg_call_header(call, MHD_HTTP_HEADER_AUTHORIZATION)};
    if (kg_call_is_preflight(call))
        return kg_access_check_site(&x->scope, call->access, &from);
    const bool routed = kg_route_find(x, call->method, call->path, &call->route);
    x->rank = kg_access_rank(call->access, &from);
    x->scope.client = (kg_client){x->name, has_left, call->connection};
    return kg_access_check_site(&x->scope, call->access, &from) &&
           kg_access_check_rank(&x->scope, x->rank, routed ? &call->route->operation : NULL) &&
           routed && make_room(call, kg_call_length(call));
}

void kg_call_begin(kg_call *call)
{
    call->upload.arena = &call->exchange.scope.arena;
    attempt(call, admit, call);
}

typedef struct {
    kg_call *call;
    const char *bytes;
    size_t size;
} piece;

static bool keep_piece(void *context)
{
    const piece *self = context;
    if (!make_room(self->call, self->size))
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

static kg_lane lane_of(const kg_call *call)
{
    if (call->route->operation.traits & KG_COMPUTES)
        return KG_COMPUTING_LANE;
    return call->exchange.query.wait.seconds > 0 ? KG_POLLING_LANE : KG_FAST_LANE;
}

void kg_call_handle(kg_call *call)
{
    kg_exchange *x = &call->exchange;
    if (kg_call_is_preflight(call)) {
        x->reply.status = MHD_HTTP_NO_CONTENT;
        return;
    }
    attempt(call, decode, call);
    if (call->refused)
        return;
    call->lane = lane_of(call);
    call->refused = !kg_traffic_enter(x->traffic, &x->scope, call->lane);
    if (call->refused)
        return;
    attempt(call, dispatch, call);
    kg_traffic_leave(x->traffic, call->lane);
}
