#include "api/spec_edit.h"
#include "server/http/handlers.h"

#include <inttypes.h>

static void tag_reply(kg_exchange *x, int64_t revision)
{
    x->reply.etag = kg_format(&x->scope.arena, "\"%" PRId64 "\"", revision);
}

static bool reply_with_status(kg_exchange *x, const kg_study *study)
{
    tag_reply(x, study->revision);
    kg_study_encode(&x->reply.text, study);
    return true;
}

bool kg_handle_list(kg_exchange *x)
{
    kg_study_page page;
    if (!kg_service_list(x->service, &x->scope, &x->query, &page))
        return false;
    tag_reply(x, page.revision);
    kg_study_page_encode(&x->reply.text, &page);
    return true;
}

bool kg_handle_put(kg_exchange *x)
{
    kg_scope *scope = &x->scope;
    json_t *json;
    kg_spec spec;
    kg_study study;
    bool created;
    if (!kg_study_name_check(scope, x->name) ||
        !kg_body_json(scope, &x->body, &kg_spec_type, &json) ||
        !kg_spec_decode(scope, json, &spec) || !kg_spec_check(scope, &spec) ||
        !kg_service_put(x->service, scope, x->name, &spec, x->rank == KG_OWNER, &study, &created))
        return false;
    x->reply.status = created ? 201 : 200;
    return reply_with_status(x, &study);
}

bool kg_handle_status(kg_exchange *x)
{
    kg_study study;
    return kg_service_status(x->service, &x->scope, x->name, x->query.wait, &study) &&
           reply_with_status(x, &study);
}

bool kg_handle_edit(kg_exchange *x)
{
    kg_study study;
    kg_edit edit;
    return kg_service_open(x->service, &x->scope, x->name, &study) &&
           kg_edit_decode(&x->scope, study.spec, &x->body, &edit) &&
           kg_service_edit(x->service, &x->scope, &study, edit.spec, edit.state) &&
           reply_with_status(x, &study);
}

bool kg_handle_delete(kg_exchange *x)
{
    x->reply.status = 204;
    return kg_service_delete(x->service, &x->scope, x->name, x->query.confirm);
}
