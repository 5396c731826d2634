#include "server/http/call.h"

#include <string.h>

enum { STREAM_BLOCK = 64 * 1024 };

static bool encode_fault(void *context)
{
    kg_exchange *x = context;
    x->reply = (kg_reply){.status = kg_fault_kinds[x->scope.fault.code].status,
                          .content_type = "application/problem+json",
                          .text.arena = &x->scope.arena,
                          .allow = x->reply.allow};
    kg_fault_encode(&x->reply.text, &x->scope.fault);
    kg_put_char(&x->reply.text, '\n');
    return true;
}

static bool produce_more(void *context)
{
    kg_exchange *x = context;
    x->reply.text = (kg_text){.arena = &x->scope.arena};
    return x->reply.more(x);
}

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t room)
{
    (void)position;
    kg_call *call = context;
    const kg_reply *reply = &call->exchange.reply;
    while (call->sent == reply->text.size) {
        if (!reply->more)
            return MHD_CONTENT_READER_END_OF_STREAM;
        kg_arena_release(&call->exchange.scope.arena, reply->part);
        if (!kg_scope_persist(&call->exchange.scope, produce_more, &call->exchange))
            return MHD_CONTENT_READER_END_WITH_ERROR;
        call->sent = 0;
    }
    const size_t left = reply->text.size - call->sent, size = left < room ? left : room;
    memcpy(buffer, reply->text.bytes + call->sent, size);
    call->sent += size;
    return (ssize_t)size;
}

static bool is_cached(const kg_call *call)
{
    const char *held = kg_call_header(call, MHD_HTTP_HEADER_IF_NONE_MATCH);
    return !call->refused && call->route && call->route->operation.traits & KG_CACHED && held &&
           (strstr(held, call->exchange.reply.etag) || strcmp(held, "*") == 0);
}

static void add_header(struct MHD_Response *response, const char *name, const char *value)
{
    if (value)
        (void)MHD_add_response_header(response, name, value);
}

static void add_headers(struct MHD_Response *response, const kg_reply *reply)
{
    const bool passing = reply->status == MHD_HTTP_TOO_MANY_REQUESTS ||
                         reply->status == MHD_HTTP_SERVICE_UNAVAILABLE;
    add_header(response, MHD_HTTP_HEADER_CONTENT_TYPE,
               reply->text.size ? reply->content_type : NULL);
    add_header(response, MHD_HTTP_HEADER_ETAG, reply->etag);
    add_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, reply->etag ? "no-cache" : NULL);
    add_header(response, MHD_HTTP_HEADER_ALLOW, reply->allow);
    add_header(response, MHD_HTTP_HEADER_RETRY_AFTER, passing ? "1" : NULL);
    add_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
               reply->status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL);
    add_header(response, MHD_HTTP_HEADER_CONTENT_SECURITY_POLICY, reply->security_policy);
    add_header(response, "X-Content-Type-Options", "nosniff");
}

static void add_cors_headers(struct MHD_Response *response, const kg_call *call)
{
    const char *origin = kg_call_header(call, MHD_HTTP_HEADER_ORIGIN);
    add_header(response, MHD_HTTP_HEADER_VARY, call->access->origins ? "Origin" : NULL);
    if (!kg_access_lists_origin(call->access, origin))
        return;
    add_header(response, "Access-Control-Allow-Origin", origin);
    add_header(response, "Access-Control-Expose-Headers", "ETag, Retry-After");
    if (!kg_call_is_preflight(call))
        return;
    add_header(response, "Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE");
    add_header(response, "Access-Control-Allow-Headers",
               "Authorization, Content-Type, If-None-Match");
    add_header(response, "Access-Control-Max-Age", "3600");
}

enum MHD_Result kg_call_respond(kg_call *call)
{
    kg_exchange *x = &call->exchange;
    kg_reply *reply = &x->reply;
    if (call->refused) {
        kg_scope_overdraw(&x->scope); /* the fault may be that the limit was reached */
        if (!kg_scope_try(&x->scope, encode_fault, x))
            return MHD_NO;
    }
    if (is_cached(call)) {
        reply->status = MHD_HTTP_NOT_MODIFIED;
        reply->text.size = 0;
    }
    struct MHD_Response *response =
        reply->more ? MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK, read_stream,
                                                        call, NULL)
                    : MHD_create_response_from_buffer(reply->text.size, reply->text.bytes,
                                                      MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    add_headers(response, reply);
    add_cors_headers(response, call);
    add_header(response, MHD_HTTP_HEADER_CONNECTION, call->closing ? "close" : NULL);
    if (!reply->more)
        kg_scope_settle(&x->scope); /* the client may be slow to read */
    const enum MHD_Result queued = MHD_queue_response(call->connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}
