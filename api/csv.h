/* Rows of CSV, read with libcsv, and written so that no spreadsheet runs them as formulas. */
#ifndef KG_API_CSV_H
#define KG_API_CSV_H

#include "api/text.h"

enum { KG_MOST_COLUMNS = 16384 }; /* as many as a spreadsheet has */

typedef struct {
    const char *rest;
    size_t next_line;
    char delimiter;

    /* The last row, valid until the next is read. Cells past the limit are counted, not kept. */
    size_t line, count;
    const char **cells;
    char *buffer;
} kg_csv_reader;

typedef enum { KG_CSV_ROW, KG_CSV_END, KG_CSV_BAD_QUOTE } kg_csv_step;

/* A copy of a reader reads on from the same place, but shares its row. */
kg_csv_reader kg_csv_open(kg_arena *arena, const char *text, char delimiter);
/* Takes any line ending, and skips rows that are blank. */
kg_csv_step kg_csv_next(kg_csv_reader *reader);

/* Each ends its cell. Text that could pass for a formula gets a leading apostrophe, which the
 * reader takes off again. NULL and NaN make empty cells. */
void kg_csv_text(kg_text *out, const char *text);
void kg_csv_number(kg_text *out, double value);
/* Ends a row of one cell or more. */
void kg_csv_end_row(kg_text *out);

#endif
