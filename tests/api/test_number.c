#include "api/number.h"
#include "tests/check_main.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

START_TEST(every_double_reads_back_exactly)
{
    for (uint64_t i = 0; i < 20000; i++) {
        const uint64_t bits = kg_hash_word(i);
        double value, read = NAN;
        memcpy(&value, &bits, sizeof value);
        if (!isfinite(value))
            continue;
        (void)kg_number_read(kg_number_text(value).text, KG_MARK_POINT, &read);
        if (read != value)
            ck_abort_msg("%a came back as %a", value, read);
    }
    ck_assert_str_eq(kg_number_text(0.1).text, "0.1");
    ck_assert_str_eq(kg_number_text(-120).text, "-120");
    ck_assert_str_eq(kg_number_text(0.1 + 0.2).text, "0.30000000000000004");
}
END_TEST

static const struct {
    const char *text;
    kg_decimal_mark mark;
    kg_reading reading;
    double value;
} typed[] = {
    {" +1.5e2 ", KG_MARK_COMMA, KG_NUMBER_READ, 150},
    {"0,125", KG_MARK_POINT, KG_NUMBER_READ, 0.125},
    {"1,125", KG_MARK_COMMA, KG_NUMBER_READ, 1.125},
    {"1.234,5", KG_MARK_POINT, KG_NUMBER_READ, 1234.5},
    {"1 234", KG_MARK_UNKNOWN, KG_NUMBER_READ, 1234},
    {"1,125", KG_MARK_POINT, KG_NUMBER_AMBIGUOUS, 0},
    {"1.125", KG_MARK_UNKNOWN, KG_NUMBER_AMBIGUOUS, 0},
    {"1,2,3", KG_MARK_POINT, KG_NOT_A_NUMBER, 0},
    {"0x10", KG_MARK_POINT, KG_NOT_A_NUMBER, 0},
    {"1e999", KG_MARK_POINT, KG_NOT_A_NUMBER, 0},
    {"-", KG_MARK_POINT, KG_NOT_A_NUMBER, 0},
    {"1e", KG_MARK_POINT, KG_NOT_A_NUMBER, 0},
};

START_TEST(typed_numbers_are_read_or_refused)
{
    double value = 0;
    ck_assert_int_eq(kg_number_read(typed[_i].text, typed[_i].mark, &value), typed[_i].reading);
    if (typed[_i].reading == KG_NUMBER_READ)
        ck_assert_double_eq(value, typed[_i].value);
}
END_TEST

START_TEST(times_read_back)
{
    int64_t time = 0;
    ck_assert_str_eq(kg_time_text(1000000000000042).text, "2001-09-09T01:46:40.000042Z");
    ck_assert(kg_time_read("2001-09-09T01:46:40.000042Z", &time));
    ck_assert_int_eq(time, 1000000000000042);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_double_reads_back_exactly);
    tcase_add_loop_test(tests, typed_numbers_are_read_or_refused, 0, (int)COUNT_OF(typed));
    tcase_add_test(tests, times_read_back);
}
