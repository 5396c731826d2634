#include "api/number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { LONGEST_NUMBER = 400, MICROSECONDS = 1000000 };

bool kg_is_whole(double value)
{
    return fabs(value) <= KG_LARGEST_WHOLE && value == trunc(value);
}

static kg_digits integer_text(int64_t value)
{
    char reversed[20];
    size_t count = 0;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        reversed[count++] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);

    kg_digits digits = {"-"};
    char *at = digits.text + (value < 0);
    while (count)
        *at++ = reversed[--count];
    return digits;
}

kg_digits kg_number_text(double value)
{
    if (value == 0 && signbit(value))
        return (kg_digits){"-0.0"}; /* JSON readers take "-0" for an integer, and lose the sign */
    if (kg_is_whole(value))
        return integer_text((int64_t)value);
    kg_digits digits;
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        (void)snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (precision == DBL_DECIMAL_DIG || strtod(digits.text, NULL) == value)
            break;
    }
    return digits;
}

void kg_put_number(kg_text *out, double value)
{
    kg_put(out, kg_number_text(value).text);
}

void kg_put_integer(kg_text *out, int64_t value)
{
    kg_put(out, integer_text(value).text);
}

/* A number's text with its typography made plain: '-' for a minus, ' ' for what only groups. */
typedef struct {
    char text[LONGEST_NUMBER + 1];
} plain_text;

static bool make_plain(const char *text, plain_text *plain)
{
    static const struct {
        const char *from;
        char to;
    } spellings[] = {{"\u2212", '-'}, {"\u00A0", ' '}, {"\u202F", ' '},
                     {"\u2009", ' '}, {"\u2019", ' '}, {"'", ' '}};
    size_t size = strlen(text);
    kg_trim(&text, &size);
    if (size > LONGEST_NUMBER)
        return false;
    char *out = plain->text;
    for (const char *end = text + size; text < end; out++) {
        *out = *text;
        size_t width = 1;
        for (size_t s = 0;
             !isdigit((unsigned char)*text) && s < sizeof spellings / sizeof *spellings; s++)
            if (kg_starts_with(text, spellings[s].from)) {
                *out = spellings[s].to;
                width = strlen(spellings[s].from);
            }
        text += width;
    }
    *out = '\0';
    return true;
}

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (isdigit((unsigned char)text[count]))
        count++;
    return count;
}

static void take(const char **from, char **to, size_t count)
{
    memcpy(*to, *from, count);
    *from += count;
    *to += count;
}

static bool is_sign(char c)
{
    return c == '+' || c == '-';
}

/* Rewrites text for strtod, if it is a number whose decimal mark is the given character. */
static bool normalize(const char *text, char mark, plain_text *normal)
{
    char *out = normal->text;
    take(&text, &out, is_sign(*text));
    size_t digits = count_digits(text);
    const bool may_group = digits >= 1 && digits <= 3 && *text != '0';
    take(&text, &out, digits);
    const char separator = *text;
    if (may_group && separator != mark && separator && strchr("., ", separator))
        while (*text == separator && count_digits(text + 1) == 3) {
            text++;
            take(&text, &out, 3);
        }
    if (*text == mark) {
        *out++ = '.';
        const size_t decimals = count_digits(++text);
        take(&text, &out, decimals);
        digits += decimals;
    }
    if (*text == 'e' || *text == 'E') {
        take(&text, &out, 1 + (size_t)is_sign(text[1]));
        const size_t exponent = count_digits(text);
        /* Nobody groups the digits before an exponent. */
        if (exponent == 0 || (separator != mark && tolower((unsigned char)separator) != 'e'))
            return false;
        take(&text, &out, exponent);
    }
    *out = '\0';
    return digits > 0 && *text == '\0';
}

/* The number as it would be under each decimal mark. */
typedef struct {
    bool by_point, by_comma;
    plain_text plain, point, comma;
} readings;

static void read_both_ways(const char *text, readings *found)
{
    found->plain = (plain_text){""};
    const bool fits = make_plain(text, &found->plain);
    found->by_point = fits && normalize(found->plain.text, '.', &found->point);
    found->by_comma = fits && normalize(found->plain.text, ',', &found->comma);
}

kg_reading kg_number_read(const char *text, kg_decimal_mark mark, double *value)
{
    readings found;
    read_both_ways(text, &found);
    if (!found.by_point && !found.by_comma)
        return KG_NOT_A_NUMBER;
    const bool differ =
        found.by_point && found.by_comma && strcmp(found.point.text, found.comma.text) != 0;
    const bool by_point = differ ? mark != KG_MARK_COMMA : found.by_point;
    *value = strtod(by_point ? found.point.text : found.comma.text, NULL);
    if (differ && mark != (strchr(found.plain.text, '.') ? KG_MARK_POINT : KG_MARK_COMMA))
        return KG_NUMBER_AMBIGUOUS;
    return isfinite(*value) ? KG_NUMBER_READ : KG_NOT_A_NUMBER;
}

kg_decimal_mark kg_number_mark(const char *text)
{
    readings found;
    read_both_ways(text, &found);
    if (found.by_point == found.by_comma)
        return KG_MARK_UNKNOWN;
    return found.by_point ? KG_MARK_POINT : KG_MARK_COMMA;
}

bool kg_spells_non_finite(const char *text)
{
    size_t size = strlen(text);
    kg_trim(&text, &size);
    if (size && is_sign(*text)) {
        text++;
        size--;
    }
    return (size == 3 && (strncasecmp(text, "nan", 3) == 0 || strncasecmp(text, "inf", 3) == 0)) ||
           (size == 8 && strncasecmp(text, "infinity", 8) == 0);
}

kg_digits kg_time_text(int64_t time)
{
    const time_t seconds = time / MICROSECONDS;
    struct tm parts;
    kg_digits digits;
    const size_t size =
        strftime(digits.text, sizeof digits.text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    (void)snprintf(digits.text + size, sizeof digits.text - size, ".%06dZ",
                   (int)(time % MICROSECONDS));
    return digits;
}

bool kg_time_read(const char *text, int64_t *time)
{
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts);
    if (!rest)
        return false;
    *time = (int64_t)timegm(&parts) * MICROSECONDS;
    if (*rest == '.')
        for (int64_t unit = MICROSECONDS / 10; isdigit((unsigned char)*++rest); unit /= 10)
            *time += (*rest - '0') * unit;
    return *time > 0 && strcmp(rest, "Z") == 0;
}
