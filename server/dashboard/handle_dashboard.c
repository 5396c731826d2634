/* Serves the page. It holds no data, so it needs no token; it asks for one to call the API. */
#include "server/dashboard/assets.h"
#include "server/http/handlers.h"

#include <string.h>

/* Only our own files run, they reach only this server, and no text can be parsed as markup. */
static const char policy[] = "default-src 'none'; script-src 'self'; style-src 'self'; "
                             "img-src 'self'; connect-src 'self'; base-uri 'none'; "
                             "form-action 'none'; frame-ancestors 'none'; "
                             "require-trusted-types-for 'script'; trusted-types 'none'";

static const char *media_type_of(const char *name)
{
    static const struct {
        const char *extension, *type;
    } types[] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t t = 0; t < sizeof types / sizeof *types; t++)
        if (kg_same_text(strrchr(name, '.'), types[t].extension))
            return types[t].type;
    return "application/octet-stream";
}

static bool reply_with_asset(kg_exchange *x, const char *name)
{
    const kg_asset *asset = kg_assets;
    while (asset->name && strcmp(asset->name, name) != 0)
        asset++;
    if (!asset->name)
        return KG_REFUSE(&x->scope, KG_FAULT_UNKNOWN_ROUTE, NULL,
                         "the dashboard has no file %.200s; the page is at /", name);
    x->reply.content_type = media_type_of(name);
    x->reply.etag = asset->etag;
    x->reply.security_policy = policy;
    kg_put_bytes(&x->reply.text, (const char *)asset->bytes, asset->size);
    return true;
}

bool kg_handle_page(kg_exchange *x)
{
    return reply_with_asset(x, "index.html");
}

bool kg_handle_asset(kg_exchange *x)
{
    return reply_with_asset(x, x->file);
}
