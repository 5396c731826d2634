#include "api/csv.h"

#include "api/number.h"

#include <csv.h>
#include <math.h>
#include <string.h>

/* Apostrophes count too, so that adding one can always be undone. */
static bool needs_apostrophe(const char *text)
{
    text += strspn(text, " '");
    return *text && strchr("=+-@\t\r\n", *text);
}

kg_csv_reader kg_csv_open(kg_arena *arena, const char *text, char delimiter)
{
    return (kg_csv_reader){
        .rest = text,
        .next_line = 1,
        .delimiter = delimiter,
        .cells = KG_NEW(arena, const char *, KG_MOST_COLUMNS),
        .buffer = kg_alloc(arena, strlen(text) + 2, 1),
    };
}

/* The callbacks allocate nothing, as unwinding through libcsv would leak its buffer. */
typedef struct {
    kg_csv_reader *reader;
    char *free;
    bool ended, filled;
} row_state;

static void on_cell(void *bytes, size_t size, void *context)
{
    row_state *row = context;
    kg_csv_reader *reader = row->reader;
    char *cell = row->free;
    if (size)
        memcpy(cell, bytes, size);
    cell[size] = '\0';
    row->free += size + 1;
    row->filled = row->filled || !kg_is_blank(cell);
    if (reader->count < KG_MOST_COLUMNS)
        reader->cells[reader->count] = cell + (*cell == '\'' && needs_apostrophe(cell));
    reader->count++;
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    ((row_state *)context)->ended = true;
}

static size_t line_length(const char *text)
{
    const size_t length = strcspn(text, "\r\n");
    if (text[length] == '\r' && text[length + 1] == '\n')
        return length + 2;
    return length + (text[length] != '\0');
}

/* Feeds the parser whole lines until a row ends. False for a quote that is out of place. */
static bool parse_row(kg_csv_reader *reader, unsigned char options, row_state *row)
{
    struct csv_parser parser;
    (void)csv_init(&parser, options | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)reader->delimiter);
    *row = (row_state){.reader = reader, .free = reader->buffer};
    reader->count = 0;
    reader->line = reader->next_line;

    bool sound = true;
    while (sound && !row->ended && *reader->rest) {
        const size_t length = line_length(reader->rest);
        /* Its buffer would grow by a fixed step, which is quadratic in a long cell. */
        csv_set_blk_size(&parser, csv_get_buffer_size(&parser) + length);
        sound = csv_parse(&parser, reader->rest, length, on_cell, on_row_end, row) == length;
        reader->rest += length;
        reader->next_line++;
    }
    (void)csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    sound = sound && csv_fini(&parser, on_cell, on_row_end, row) == 0;
    csv_free(&parser);
    return sound;
}

static void skip_empty_lines(kg_csv_reader *reader)
{
    for (; *reader->rest == '\r' || *reader->rest == '\n'; reader->next_line++)
        reader->rest += reader->rest[0] == '\r' && reader->rest[1] == '\n' ? 2 : 1;
}

kg_csv_step kg_csv_next(kg_csv_reader *reader)
{
    row_state row = {0};
    while (*reader->rest && !row.filled) {
        skip_empty_lines(reader);
        const kg_csv_reader start = *reader;
        if (!parse_row(reader, 0, &row))
            return KG_CSV_BAD_QUOTE;
        /* A stray quote is harmless, as in 5" pipe, unless it has swallowed the next rows. */
        if (reader->next_line > start.next_line + 1) {
            *reader = start;
            if (!parse_row(reader, CSV_STRICT, &row))
                return KG_CSV_BAD_QUOTE;
        }
    }
    return row.filled ? KG_CSV_ROW : KG_CSV_END;
}

void kg_csv_text(kg_text *out, const char *text)
{
    text = text ? text : "";
    const size_t size = strlen(text);
    /* Semicolons and tabs divide cells too, in some of the spreadsheets that will open this. */
    const bool quoted =
        size && (strpbrk(text, ",;\"\t\r\n") || *text == ' ' || text[size - 1] == ' ');
    kg_put(out, quoted ? "\"" : "");
    kg_put(out, needs_apostrophe(text) ? "'" : "");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        kg_put_bytes(out, text, (size_t)(quote - text));
        kg_put(out, "\"\"");
    }
    kg_put(out, text);
    kg_put(out, quoted ? "\"," : ",");
}

void kg_csv_number(kg_text *out, double value)
{
    if (isfinite(value))
        kg_put_number(out, value);
    kg_put_char(out, ',');
}

void kg_csv_end_row(kg_text *out)
{
    out->bytes[out->size - 1] = '\n'; /* in place of the last cell's comma */
}
