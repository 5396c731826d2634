/* Numbers and times as text: written so that they read back exactly, and read as people type. */
#ifndef KG_API_NUMBER_H
#define KG_API_NUMBER_H

#include "api/text.h"

#define KG_LARGEST_WHOLE 9007199254740992.0 /* 2^53: past it, doubles skip whole numbers */

typedef struct {
    char text[32];
} kg_digits;

/* The shortest text that reads back as the same finite double. */
kg_digits kg_number_text(double value);
void kg_put_number(kg_text *out, double value);
void kg_put_integer(kg_text *out, int64_t value);
bool kg_is_whole(double value);

typedef enum { KG_MARK_UNKNOWN, KG_MARK_POINT, KG_MARK_COMMA } kg_decimal_mark;
typedef enum { KG_NOT_A_NUMBER, KG_NUMBER_READ, KG_NUMBER_AMBIGUOUS } kg_reading;

/* Reads a finite number with either decimal mark, and with or without grouped thousands.
 * In "1,234" the comma may be either, so that is ambiguous unless it is the given decimal mark.
 * *value is then what it would mean under the given mark. */
kg_reading kg_number_read(const char *text, kg_decimal_mark mark, double *value);
/* The decimal mark that a number's text proves its writer to use, if any. */
kg_decimal_mark kg_number_mark(const char *text);
/* Whether text spells NaN or an infinity. */
bool kg_spells_non_finite(const char *text);

/* Microseconds since 1970, as RFC 3339 in UTC. */
kg_digits kg_time_text(int64_t time);
bool kg_time_read(const char *text, int64_t *time);

#endif
