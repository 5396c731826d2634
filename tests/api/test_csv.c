#include "api/csv.h"
#include "tests/check_main.h"

#include <string.h>

START_TEST(any_text_reads_back_and_starts_no_formula)
{
    static const char alphabet[] = "a=' ,;\"\r\n\t-";
    for (uint64_t i = 0; i < 3000; i++) {
        char text[6] = "";
        for (uint64_t c = 0; c < i % sizeof text; c++)
            text[c] = alphabet[kg_hash_word(8 * i + c) % strlen(alphabet)];
        kg_text out = {.arena = arena};
        kg_csv_text(&out, text);
        kg_csv_number(&out, 1);
        kg_csv_end_row(&out);
        ck_assert_ptr_null(strchr("=-\t\r", out.bytes[*out.bytes == '"']));

        kg_csv_reader reader = kg_csv_open(arena, out.bytes, ',');
        ck_assert(kg_csv_next(&reader) == KG_CSV_ROW && reader.count == 2);
        ck_assert_str_eq(reader.cells[0], text);
        kg_arena_clear(arena);
    }
}
END_TEST

START_TEST(a_stray_quote_never_swallows_rows)
{
    kg_csv_reader reader = kg_csv_open(arena, "5\" pipe,1\n\n\"open,2\n\"next\" one,3\"\n", ',');
    ck_assert_int_eq(kg_csv_next(&reader), KG_CSV_ROW);
    ck_assert_str_eq(reader.cells[0], "5\" pipe");
    ck_assert_int_eq(kg_csv_next(&reader), KG_CSV_BAD_QUOTE);
    ck_assert_uint_eq(reader.line, 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_text_reads_back_and_starts_no_formula);
    tcase_add_test(tests, a_stray_quote_never_swallows_rows);
}
