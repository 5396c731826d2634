/* The fuzzers' seeds, whole and damaged, for builds that have no libFuzzer. */
#include "api/scope.h"
#include "api/text.h"
#include "tests/check_main.h"
#include "tests/fuzz/decoders.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_SEED = 4096 };

static const char *const decoders[] = {"spec", "tell", "form", "csv"};

/* Cuts the text short at each place, and replaces each byte with one that has a meaning. */
static void feed_damaged(const char *decoder, char *text, size_t size)
{
    static const char marks[] = "\"{}[],:;&=%+-.e09\n\r\t\\ \xFF";
    for (size_t i = 0; i < size; i++) {
        (void)feed_decoder(decoder, text, i);
        const char sound = text[i];
        text[i] = marks[kg_hash_word(i) % sizeof marks];
        (void)feed_decoder(decoder, text, size);
        text[i] = sound;
    }
}

START_TEST(seeds_are_accepted_and_damage_does_no_harm)
{
    kg_scopes_init();
    glob_t seeds;
    ck_assert_int_eq(glob(kg_format(arena, "corpus/%s/*", decoders[_i]), 0, NULL, &seeds), 0);
    for (char **path = seeds.gl_pathv; *path; path++) {
        char text[LONGEST_SEED];
        FILE *file = fopen(*path, "rbe");
        ck_assert_ptr_nonnull(file);
        const size_t size = fread(text, 1, sizeof text, file);
        (void)fclose(file);
        ck_assert_msg(feed_decoder(decoders[_i], text, size) == !strstr(*path, "refused"), "%s",
                      *path);
        feed_damaged(decoders[_i], text, size);
    }
    globfree(&seeds);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, seeds_are_accepted_and_damage_does_no_harm, 0,
                        (int)COUNT_OF(decoders));
}
