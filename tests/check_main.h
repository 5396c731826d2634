/* Each Check program defines add_tests, and shares one main. */
#ifndef KG_TESTS_CHECK_MAIN_H
#define KG_TESTS_CHECK_MAIN_H

#include "core/math/arena.h"

#include <check.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Empty at the start of each test, and without a limit. */
extern kg_arena *const arena;

void add_tests(TCase *tests);

#endif
