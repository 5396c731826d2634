#include "tests/check_main.h"

#include <errno.h>
#include <stdlib.h>

enum { SECONDS_PER_TEST = 120 }; /* only to end a hang: sanitized builds are slow */

static kg_arena test_arena;
kg_arena *const arena = &test_arena;

static void clear_arena(void)
{
    kg_arena_clear(arena);
}

int main(void)
{
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, SECONDS_PER_TEST);
    tcase_add_checked_fixture(tests, NULL, clear_arena);
    add_tests(tests);

    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
