#include "api/sheet.h"

#include "api/csv.h"
#include "api/flat.h"

#include <string.h>

enum { ROWS_SEARCHED = 100 };

typedef struct {
    kg_csv_reader reader; /* just past the row */
    kg_layout layout;
    size_t known; /* how many of its cells name a column */
    bool complete;
} header;

static bool names_every_variable(const kg_spec *spec, const kg_layout *layout)
{
    size_t needed = 0, named = 0;
    const kg_variable *variables = spec->problem.space.variables;
    for (size_t v = 0; v < spec->variables.count; v++)
        needed += variables[v].when.count == 0;
    for (size_t c = 0; c < layout->count; c++) {
        const kg_flat_column *column = &layout->columns[c];
        named += column->kind == KG_COLUMN_VARIABLE && variables[column->index].when.count == 0;
    }
    return named >= needed;
}

/* A header is complete if it can say both which trial a row is about, and what came of it. */
static header read_header(kg_arena *arena, const kg_spec *spec, const kg_csv_reader *reader)
{
    header row = {.reader = *reader, .layout = {.spec = spec, .count = reader->count}};
    row.layout.columns = KG_NEW(arena, kg_flat_column, reader->count);
    bool identifies = false, reports = false;
    for (size_t c = 0; c < reader->count; c++) {
        const kg_flat_column column =
            kg_column_named(arena, spec, kg_copy_text(arena, reader->cells[c]));
        const bool own = column.kind == KG_COLUMN_OWN;
        row.layout.columns[c] = column;
        row.known += column.kind != KG_COLUMN_UNKNOWN;
        identifies =
            identifies || (own && (column.index == KG_OWN_ID || column.index == KG_OWN_KEY));
        reports =
            reports || column.kind == KG_COLUMN_OUTPUT || (own && column.index == KG_OWN_STATUS);
    }
    row.complete = reports && (identifies || names_every_variable(spec, &row.layout));
    return row;
}

static bool is_better(const header *a, const header *b)
{
    return a->complete != b->complete ? a->complete : a->known > b->known;
}

/* The first complete header under any delimiter. Failing that, the likeliest: its rows will then
 * be refused for just what they lack. */
static header find_header(kg_arena *arena, const kg_spec *spec, const char *text)
{
    const kg_csv_reader start = kg_csv_open(arena, text, ',');
    header best = {0};
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        if (*delimiter != start.delimiter && !strchr(text, *delimiter))
            continue;
        kg_csv_reader reader = start;
        reader.delimiter = *delimiter;
        for (size_t r = 0;
             r < ROWS_SEARCHED && !(best.complete && reader.next_line > best.reader.line); r++) {
            const kg_csv_step step = kg_csv_next(&reader);
            if (step == KG_CSV_END)
                break;
            if (step != KG_CSV_ROW || reader.count > KG_MOST_COLUMNS)
                continue;
            const header row = read_header(arena, spec, &reader);
            if (is_better(&row, &best))
                best = row;
        }
    }
    return best;
}

/* Files joined end to end repeat their header. */
static bool repeats_header(kg_arena *arena, const kg_layout *layout, const kg_csv_reader *row)
{
    size_t repeated = 0;
    for (size_t c = 0; c < layout->count; c++) {
        const kg_flat_column *column = &layout->columns[c];
        if (column->kind == KG_COLUMN_UNKNOWN || column->kind == KG_COLUMN_IGNORED)
            continue;
        double number;
        if (c >= row->count ||
            kg_number_read(row->cells[c], KG_MARK_POINT, &number) == KG_NUMBER_READ)
            return false;
        const kg_flat_column cell = kg_column_named(arena, layout->spec, row->cells[c]);
        if (cell.kind != column->kind || cell.index != column->index)
            return false;
        repeated++;
    }
    return repeated > 0;
}

static bool check_row(kg_scope *scope, const kg_layout *layout, const kg_csv_reader *row,
                      kg_csv_step step)
{
    const kg_path *at = KG_AT_LINE(row->line);
    if (step == KG_CSV_BAD_QUOTE)
        return KG_REFUSE(scope, KG_FAULT_MALFORMED_CSV, at,
                         "a quote opens here and is not closed; close it, and double each quote "
                         "inside a cell");
    for (size_t c = layout->count; c < row->count; c++)
        if (c >= KG_MOST_COLUMNS || !kg_is_blank(row->cells[c]))
            return KG_REFUSE(scope, KG_FAULT_MALFORMED_CSV, at,
                             "this row has %zu cells, but the header has %zu; put quotes around a "
                             "cell that holds a '%c'",
                             row->count, layout->count, row->delimiter);
    return true;
}

typedef struct {
    size_t rows;
    bool marks[KG_MARK_COMMA + 1]; /* those that some number proves */
} survey;

static bool survey_rows(kg_scope *scope, const header *head, survey *found)
{
    const kg_layout *layout = &head->layout;
    kg_csv_reader reader = head->reader;
    for (kg_csv_step step; (step = kg_csv_next(&reader)) != KG_CSV_END;) {
        if (!check_row(scope, layout, &reader, step))
            return false;
        if (++found->rows > KG_MOST_TRIALS)
            return KG_REFUSE(scope, KG_FAULT_LIMIT, KG_AT_LINE(reader.line),
                             "the limit is %d trials in a study", KG_MOST_TRIALS);
        for (size_t c = 0; c < layout->count && c < reader.count; c++) {
            const char *cell = reader.cells[c];
            const bool news =
                strchr(cell, ',') ? !found->marks[KG_MARK_COMMA] : !found->marks[KG_MARK_POINT];
            if (news && kg_column_is_numeric(layout->spec, &layout->columns[c]))
                found->marks[kg_number_mark(cell)] = true;
        }
    }
    return true;
}

static kg_decimal_mark decimal_mark(const survey *found, char delimiter)
{
    const bool point = found->marks[KG_MARK_POINT], comma = found->marks[KG_MARK_COMMA];
    if (point && comma)
        return KG_MARK_UNKNOWN;
    if (point || comma)
        return point ? KG_MARK_POINT : KG_MARK_COMMA;
    /* Spreadsheets save with semicolons just where the comma is the decimal mark. */
    return delimiter == ';' ? KG_MARK_COMMA : KG_MARK_POINT;
}

static bool decode_row(kg_scope *scope, const kg_layout *layout, const kg_csv_reader *row,
                       kg_record *record)
{
    const kg_path *at = KG_AT_LINE(row->line);
    json_t *json = json_object();
    for (size_t c = 0; c < layout->count; c++) {
        const char *cell = c < row->count ? row->cells[c] : "";
        if (!kg_flat_cell(scope, layout, c, (kg_form_text){cell, cell}, at, json))
            return false;
    }
    return kg_record_decode(scope, layout->spec, &kg_record_type, json, at, record);
}

bool kg_sheet_decode(kg_scope *scope, const kg_spec *spec, const char *text,
                     const kg_flat_options *options, kg_tell *tell)
{
    kg_arena *arena = &scope->arena;
    /* The longest row is held twice: by libcsv, and by the reader. */
    if (!kg_afford(scope, KG_MOST_COLUMNS * sizeof(char *) + 2 * strlen(text), "reading this CSV"))
        return false;
    header head = find_header(arena, spec, text);
    if (head.known == 0 && memchr(text, '=', strcspn(text, "\r\n")) && strchr(text, '&'))
        return KG_REFUSE(scope, KG_FAULT_MALFORMED_CSV, NULL,
                         "a line break makes this body CSV, though it looks like a form; trim the "
                         "value that holds one, or send it with curl --data-urlencode");
    if (head.known == 0)
        return KG_REFUSE(scope, KG_FAULT_MALFORMED_CSV, NULL,
                         "no row names this study's columns; add a header with \"id\" or the "
                         "variables, such as \"%.80s\", and the outputs, such as \"%.80s\"",
                         spec->variables.names[0], spec->outputs.names[0]);
    survey found = {0};
    if (!kg_layout_settle(scope, &head.layout, options, KG_AT_LINE(head.reader.line),
                          &tell->warnings) ||
        !survey_rows(scope, &head, &found) || !kg_records_afford(scope, spec, found.rows))
        return false;
    if (!head.layout.declared)
        head.layout.decimal = decimal_mark(&found, head.reader.delimiter);

    tell->records = KG_NEW(arena, kg_record, found.rows);
    bool decoded = true;
    while (decoded && kg_csv_next(&head.reader) == KG_CSV_ROW) {
        if (repeats_header(arena, &head.layout, &head.reader))
            continue;
        kg_scratch_begin(scope);
        decoded = decode_row(scope, &head.layout, &head.reader, &tell->records[tell->count++]);
        kg_scratch_end(scope);
    }
    return decoded;
}
