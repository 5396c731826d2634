#include "api/openapi.h"

#include "api/number.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

static json_t *field_schema(json_t *schemas, const kg_field *field);

static json_t *reference(const char *name)
{
    return json_pack("{s:s+}", "$ref", "#/components/schemas/", name);
}

static json_t *either(json_t *a, json_t *b)
{
    return json_pack("{s:[o,o]}", "anyOf", a, b);
}

static json_t *member_schema(json_t *schemas, const kg_field *field)
{
    json_t *schema = field_schema(schemas, field);
    if (field->automatic)
        schema = either(schema, json_pack("{s:s}", "const", "auto"));
    if (field->nullable || !field->required)
        schema = either(schema, json_pack("{s:s}", "type", "null"));
    json_object_set_new(schema, "description", json_string(field->help));
    return schema;
}

/* Defines the type among the schemas, unless it is there, and refers to it. */
static json_t *type_schema(json_t *schemas, const kg_type *type)
{
    if (json_object_get(schemas, type->name))
        return reference(type->name);
    json_t *properties = json_object(), *required = json_array();
    json_object_set_new(schemas, type->name,
                        json_pack("{s:s, s:b, s:O, s:O}", "type", "object", "additionalProperties",
                                  false, "required", required, "properties", properties));
    for (const kg_field *field = type->fields; field->name; field++) {
        json_object_set_new(properties, field->name, member_schema(schemas, field));
        if (field->required)
            json_array_append_new(required, json_string(field->name));
    }
    return reference(type->name);
}

static json_t *content_schema(json_t *schemas, const kg_field *field)
{
    return field->type ? type_schema(schemas, field->type) : kg_json_load(field->schema);
}

static json_t *bounded(json_t *schema, const kg_field *field, const char *least, const char *most)
{
    if (field->positive)
        json_object_set_new(schema, "exclusiveMinimum", json_integer(0));
    if (field->min != 0 || field->max != 0)
        json_object_set_new(schema, least, json_real(field->min));
    if (field->max != 0 && field->max != DBL_MAX)
        json_object_set_new(schema, most, json_real(field->max));
    return schema;
}

static json_t *typed(const char *name)
{
    return json_pack("{s:s}", "type", name);
}

static json_t *choice_schema(const char *const *choices)
{
    json_t *words = json_array();
    for (; *choices; choices++)
        json_array_append_new(words, json_string(*choices));
    return json_pack("{s:s, s:o}", "type", "string", "enum", words);
}

static json_t *field_schema(json_t *schemas, const kg_field *field)
{
    switch (field->kind) {
    case KG_F_TEXT:
        return bounded(typed("string"), field, "minLength", "maxLength");
    case KG_F_NUMBER:
    case KG_F_OPTIONAL:
        return bounded(typed("number"), field, "minimum", "maximum");
    case KG_F_INTEGER:
    case KG_F_COUNT:
        return bounded(typed("integer"), field, "minimum", "maximum");
    case KG_F_FLAG:
    case KG_F_SWITCH:
        return typed("boolean");
    case KG_F_CHOICE:
        return choice_schema(field->choices);
    case KG_F_TIME:
        return json_pack("{s:s, s:s}", "type", "string", "format", "date-time");
    case KG_F_LIST:
        return bounded(
            json_pack("{s:s, s:o}", "type", "array", "items", content_schema(schemas, field)),
            field, "minItems", "maxItems");
    case KG_F_MAP:
        return json_pack("{s:s, s:o}", "type", "object", "additionalProperties",
                         content_schema(schemas, field));
    case KG_F_OBJECT:
    case KG_F_ANY:
        break;
    }
    return content_schema(schemas, field);
}

static json_t *schemas_of(const kg_openapi *document)
{
    return json_object_get(json_object_get(document->root, "components"), "schemas");
}

static void define_problem(json_t *schemas)
{
    const char *codes[KG_FAULT_CODES + 1] = {0};
    for (size_t c = 0; c < KG_FAULT_CODES; c++)
        codes[c] = kg_fault_kinds[c].name;
    const kg_field fields[] = {
        {KG_REPLY("type", KG_F_TEXT), .help = "The code, as a URN."},
        {KG_REPLY("title", KG_F_TEXT), .help = "The kind of problem."},
        {KG_REPLY("status", KG_F_INTEGER), .help = "The HTTP status."},
        {KG_REPLY("code", KG_F_CHOICE), .choices = codes, .help = "Stable, for programs."},
        {KG_REPLY("field", KG_F_TEXT), .nullable = true,
         .help = "A JSON pointer, a CSV line and column, or a query parameter."},
        {KG_REPLY("detail", KG_F_TEXT), .help = "What is wrong, and how to fix it."},
        {0},
    };
    (void)type_schema(schemas, &(kg_type){"Problem", fields});
}

kg_openapi kg_openapi_begin(void)
{
    kg_openapi document = {kg_json_load(
        "{\"openapi\": \"3.1.0\","
        " \"info\": {\"title\": \"krigd\", \"version\": \"" KG_VERSION "\","
        "   \"description\": \"Ask-and-tell optimization of expensive experiments.\"},"
        " \"security\": [{}, {\"token\": []}],"
        " \"paths\": {},"
        " \"components\": {"
        "   \"securitySchemes\": {\"token\": {\"type\": \"http\", \"scheme\": \"bearer\"}},"
        "   \"responses\": {\"Problem\": {\"description\": \"An RFC 9457 problem.\","
        "     \"content\": {\"application/problem+json\":"
        "       {\"schema\": {\"$ref\": \"#/components/schemas/Problem\"}}}}},"
        "   \"schemas\": {}}}")};
    define_problem(schemas_of(&document));
    return document;
}

static json_t *parameters_of(json_t *schemas, const kg_operation *operation)
{
    json_t *list = json_array();
    if (strstr(operation->path, "{name}"))
        json_array_append_new(
            list,
            kg_json_load("{\"name\": \"name\", \"in\": \"path\", \"required\": true, \"schema\":"
                         " {\"type\": \"string\","
                         "  \"pattern\": \"^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$\"}}"));
    if (strstr(operation->path, "{id}"))
        json_array_append_new(
            list, kg_json_load("{\"name\": \"id\", \"in\": \"path\", \"required\": true,"
                               " \"schema\": {\"type\": \"integer\", \"minimum\": 1}}"));
    for (const kg_field *field = operation->query->fields; field->name; field++)
        json_array_append_new(list,
                              json_pack("{s:s, s:s, s:b, s:s, s:o}", "name", field->name, "in",
                                        "query", "required", field->required, "description",
                                        field->help, "schema", field_schema(schemas, field)));
    return list;
}

static json_t *media(json_t *json_schema, bool form, bool csv)
{
    json_t *content = json_pack("{s:{s:o}}", "application/json", "schema", json_schema);
    if (form)
        json_object_set_new(content, "application/x-www-form-urlencoded",
                            json_pack("{s:o}", "schema", typed("object")));
    if (csv)
        json_object_set_new(content, "text/csv", json_pack("{s:o}", "schema", typed("string")));
    return content;
}

static json_t *request_of(json_t *schemas, const kg_operation *operation)
{
    const unsigned traits = operation->traits;
    json_t *schema = type_schema(schemas, operation->body);
    if (operation->other_body)
        schema = either(schema, type_schema(schemas, operation->other_body));
    return json_pack("{s:b, s:o}", "required", !(traits & KG_BODY_OPTIONAL), "content",
                     media(schema, traits & KG_TAKES_FORM, traits & KG_TAKES_CSV));
}

static json_t *response(const char *description, json_t *content)
{
    return json_pack("{s:s, s:O*}", "description", description, "content", content);
}

static json_t *responses_of(json_t *schemas, const kg_operation *operation)
{
    const unsigned traits = operation->traits;
    json_t *responses = json_object(), *content = NULL;
    if (operation->reply)
        content =
            media(operation->reply->name ? type_schema(schemas, operation->reply) : typed("object"),
                  false, traits & KG_GIVES_CSV);
    if (traits & KG_GIVES_TEXT)
        content = json_pack("{s:{s:o}}", "text/plain", "schema", typed("string"));
    json_object_set_new(responses, content ? "200" : "204", response("Done.", content));
    if (traits & KG_CREATES)
        json_object_set_new(responses, "201", response("Created.", content));
    if (traits & KG_CACHED)
        json_object_set_new(responses, "304", response("If-None-Match has the ETag.", NULL));
    json_t *problem = json_pack("{s:s}", "$ref", "#/components/responses/Problem");
    json_object_set(responses, "4XX", problem);
    json_object_set(responses, "5XX", problem);
    return responses;
}

void kg_openapi_add(kg_openapi *document, const kg_operation *operation)
{
    json_t *schemas = schemas_of(document), *paths = json_object_get(document->root, "paths");
    json_t *entry = json_pack("{s:s, s:s, s:o}", "operationId", operation->id, "summary",
                              operation->summary, "parameters", parameters_of(schemas, operation));
    if (operation->body)
        json_object_set_new(entry, "requestBody", request_of(schemas, operation));
    json_object_set_new(entry, "responses", responses_of(schemas, operation));

    char method[sizeof "OPTIONS"] = "";
    for (size_t i = 0; operation->method[i]; i++)
        method[i] = (char)tolower((unsigned char)operation->method[i]);
    if (!json_object_get(paths, operation->path))
        json_object_set_new(paths, operation->path, json_object());
    json_object_set_new(json_object_get(paths, operation->path), method, entry);
}
