/* Builds spaces in the test's arena, and judges points without the code under test. */
#ifndef KG_TESTS_CORE_SPACE_SPACES_H
#define KG_TESTS_CORE_SPACE_SPACES_H

#include "core/space/region.h"

#define FLOAT(low, high) ((kg_variable){.type = KG_FLOAT, .min = (low), .max = (high)})
#define INT(low, high) ((kg_variable){.type = KG_INT, .min = (low), .max = (high)})
#define STEPPED(low, high, stride) \
    ((kg_variable){.type = KG_FLOAT, .min = (low), .max = (high), .step = (stride)})
#define LOG(kind, low, high) \
    ((kg_variable){.type = (kind), .min = (low), .max = (high), .log = true})
#define LEVELS(kind, count) ((kg_variable){.type = (kind), .level_count = (count)})

kg_space space_of(size_t count, kg_variable each);
kg_variable *variable_of(const kg_space *space, size_t index);
/* weights NULL means all 1. */
void add_linear(kg_space *space, const double *weights, double lower, double upper);
void add_match(kg_condition *condition, size_t variable, size_t count, const double *values);
void add_exclusion(kg_space *space, kg_condition condition);
/* Fractions that sum to 1. */
kg_space mixture_of(size_t count, double step);

bool condition_is_met(const kg_condition *condition, const double *natural);
/* The first thing that is wrong with a natural point, or NULL. fixed may be NULL. */
const char *find_fault(const kg_space *space, const double *fixed, const double *natural);
/* The natural form of a unit point, which is asserted to be valid. */
double *checked_natural(const kg_region *region, const double *fixed, const double *unit);

#endif
