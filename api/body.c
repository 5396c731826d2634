#include "api/body.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { MOST_FORM_FIELDS = 10000 };

static const char *charset_of(kg_arena *arena, const char *content_type)
{
    const char *found = strcasestr(content_type, "charset=");
    if (!found)
        return NULL;
    found += strlen("charset=");
    found += *found == '"';
    return kg_copy_bytes(arena, found, strcspn(found, "\"; "));
}

static bool refuse_bytes(kg_scope *scope, const char *text, size_t good, const char *charset)
{
    size_t line = 1;
    for (size_t i = 0; i < good; i++)
        line += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    return KG_REFUSE(scope, KG_FAULT_UNDECODABLE, KG_AT_LINE(line),
                     "the bytes here are not %.40s text; save the file as UTF-8, or name its "
                     "encoding, as in ?charset=windows-1252 or ?charset=utf-16",
                     charset);
}

static bool transcode(kg_scope *scope, const char *charset, kg_text *text)
{
    const size_t capacity = 4 * text->size; /* the longest character, for each byte */
    if (!kg_afford(scope, capacity, "converting this text"))
        return false;
    char *const start = kg_alloc(&scope->arena, capacity + 1, 1);
    /* A suffix such as //IGNORE would let iconv drop what it cannot read. */
    const bool plain = *charset && !strchr(charset, '/');
    iconv_t converter = plain ? iconv_open("UTF-8", charset) : NULL;
    if (!plain || (intptr_t)converter == -1)
        return KG_REFUSE(scope, KG_FAULT_UNDECODABLE, KG_AT_QUERY("charset"),
                         "\"%.40s\" is not a known charset; try utf-8, utf-16 or windows-1252",
                         charset);
    char *from = text->bytes, *to = start;
    size_t left = text->size, room = capacity;
    (void)iconv(converter, &from, &left, &to, &room);
    (void)iconv(converter, NULL, NULL, &to, &room);
    iconv_close(converter);
    *text = (kg_text){.bytes = start, .size = capacity - room};
    return left == 0 || refuse_bytes(scope, start, text->size, charset);
}

/* How many bytes at the start are text. */
static size_t text_length(const char *bytes, size_t size)
{
    const size_t length = strnlen(bytes, size);
    const char *bad = (const char *)u8_check((const uint8_t *)bytes, length);
    return bad ? (size_t)(bad - bytes) : length;
}

static kg_body_format format_of(const char *text, const char *content_type)
{
    size_t size = strlen(text);
    kg_trim(&text, &size);
    if (size == 0)
        return KG_BODY_EMPTY;
    if (strcasestr(content_type, "text/csv") || strcasestr(content_type, "text/tab-separated"))
        return KG_BODY_CSV;
    if (*text == '{' || *text == '[')
        return KG_BODY_JSON;
    const size_t first_line = strcspn(text, "\r\n");
    if (first_line < size)
        return KG_BODY_CSV;
    if (memchr(text, '=', size))
        return KG_BODY_FORM;
    if (strcasestr(content_type, "json"))
        return KG_BODY_JSON;
    return text[first_line] ? KG_BODY_CSV : KG_BODY_FORM;
}

bool kg_body_decode(kg_scope *scope, const kg_text *bytes, const char *content_type,
                    const char *charset, kg_body *body)
{
    *body = (kg_body){KG_BODY_EMPTY, ""};
    if (bytes->size == 0)
        return true;
    content_type = content_type ? content_type : "";
    if (strcasestr(content_type, "multipart/"))
        return KG_REFUSE(scope, KG_FAULT_UNSUPPORTED_MEDIA, NULL,
                         "send the file as the body itself: curl --data-binary @FILE");
    charset = charset ? charset : charset_of(&scope->arena, content_type);
    kg_text text = *bytes;
    if (charset && !transcode(scope, charset, &text))
        return false;
    const size_t good = text_length(text.bytes, text.size);
    if (good < text.size)
        return refuse_bytes(scope, text.bytes, good, charset ? charset : "UTF-8");

    static const char byte_order_mark[] = "\uFEFF";
    body->text = text.bytes;
    if (kg_starts_with(body->text, byte_order_mark))
        body->text += strlen(byte_order_mark);
    body->format = format_of(body->text, content_type);
    return true;
}

/* A '%' that starts no escape is kept, as `curl -d note=50%` sends one. NULL if not text. */
static const char *unescape(kg_arena *arena, const char *from, size_t size, char plus)
{
    char *text = kg_alloc(arena, size + 1, 1);
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        if (from[i] == '%' && i + 2 < size && isxdigit((unsigned char)from[i + 1]) &&
            isxdigit((unsigned char)from[i + 2])) {
            text[length++] = (char)strtol((char[]){from[i + 1], from[i + 2], '\0'}, NULL, 16);
            i += 2;
        } else if (from[i] == '+') {
            text[length++] = plus;
        } else {
            text[length++] = from[i];
        }
    }
    return text_length(text, length) == length ? text : NULL;
}

static bool decode_form_text(kg_scope *scope, const char *from, size_t size, kg_form_text *text)
{
    text->text = unescape(&scope->arena, from, size, ' ');
    text->literal = memchr(from, '+', size) ? unescape(&scope->arena, from, size, '+') : text->text;
    return text->text || KG_REFUSE(scope, KG_FAULT_UNDECODABLE, NULL,
                                   "the %%-escapes in the form are not UTF-8; send a value that "
                                   "holds a %% with curl --data-urlencode");
}

static bool add_form_field(kg_scope *scope, const char *field, size_t size, kg_form *form)
{
    const char *equals = memchr(field, '=', size);
    if (!equals)
        return KG_REFUSE(scope, KG_FAULT_INVALID, NULL,
                         "\"%.*s\" is neither JSON nor a form's NAME=VALUE; send a CSV file with "
                         "curl --data-binary @FILE, since -d drops its line breaks",
                         size < 60 ? (int)size : 60, field);
    const size_t name_size = (size_t)(equals - field), f = form->count++;
    if (!decode_form_text(scope, field, name_size, &form->names[f]) ||
        !decode_form_text(scope, equals + 1, size - name_size - 1, &form->values[f]))
        return false;
    return !kg_is_blank(form->values[f].literal) ||
           KG_REFUSE(scope, KG_FAULT_MISSING,
                     KG_AT(&(kg_path){.step = KG_IN_FORM}, form->names[f].text),
                     "the value is empty, as from a shell variable that is not set; send null for "
                     "an output that was not measured");
}

bool kg_form_decode(kg_scope *scope, const char *text, kg_form *form)
{
    size_t size = strlen(text), most = 1;
    kg_trim(&text, &size);
    for (size_t i = 0; i < size; i++)
        most += text[i] == '&';
    if (most > MOST_FORM_FIELDS)
        return KG_REFUSE(scope, KG_FAULT_LIMIT, NULL, "the limit is %d fields in a form; send JSON",
                         MOST_FORM_FIELDS);
    *form = (kg_form){.names = KG_NEW(&scope->arena, kg_form_text, most),
                      .values = KG_NEW(&scope->arena, kg_form_text, most)};
    for (size_t start = 0; start < size;) {
        const char *next = memchr(text + start, '&', size - start);
        const size_t end = next ? (size_t)(next - text) : size;
        if (end > start && !add_form_field(scope, text + start, end - start, form))
            return false;
        start = end + 1;
    }
    return true;
}

bool kg_body_json(kg_scope *scope, const kg_body *body, const kg_type *type, json_t **json)
{
    if (body->format == KG_BODY_EMPTY) {
        *json = json_object();
        return true;
    }
    if (body->format != KG_BODY_FORM || !strchr(body->text, '='))
        return kg_json_parse(scope, body->text, json);
    kg_form form;
    if (!kg_form_decode(scope, body->text, &form))
        return false;
    *json = json_object();
    for (size_t f = 0; f < form.count; f++) {
        const char *key = form.names[f].text;
        json_object_set_new(*json, key, kg_field_from_text(type, key, form.values[f].text));
    }
    return true;
}
