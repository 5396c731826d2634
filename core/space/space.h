/* The variables of a study, and what is known in advance about where they may go.
 *
 * A point is one double per variable, in either of two forms:
 *
 *                 natural (what callers use)       unit (what models and the search use)
 *   float, int    the value                        min..max mapped to 0..1, by logs if `log`
 *   ordinal       the position among its levels    that position over (level_count - 1)
 *   categorical   the index of its level           the same
 *   inactive      NaN                              0.5, or KG_NO_LEVEL if categorical
 *
 * Told points may lie outside the bounds, and then so does their unit form. A retired ordinal
 * level has a position between or beyond the live ones; a retired category has an index from
 * level_count up. Neither is ever proposed. */
#ifndef KG_CORE_SPACE_SPACE_H
#define KG_CORE_SPACE_SPACE_H

#include "core/math/arena.h"

#include <stdbool.h>

#define KG_NO_LEVEL (-1.0)

typedef enum { KG_FLOAT, KG_INT, KG_ORDINAL, KG_CATEGORICAL } kg_variable_type;

/* Holds where a variable is active and takes one of these natural values. */
typedef struct {
    size_t variable;
    size_t count;
    const double *values;
} kg_match;

/* Holds where all its matches do. */
typedef struct {
    size_t count;
    const kg_match *matches;
} kg_condition;

typedef struct {
    kg_variable_type type;
    bool log;        /* needs min > 0 */
    double min, max; /* float and int; min < max */
    double step;     /* from min; 0 for none, which for an int is 1 */
    size_t level_count, retired_count;
    const double *level_numbers; /* what each level adds to a linear constraint, or NULL */
    kg_condition when;           /* active where this holds; conditions form no cycle */
    const double *costs;         /* one per level, making this the fidelity; or NULL */
    size_t target;               /* the level of the fidelity whose results count */
} kg_variable;

/* lower <= sum of weights[i] * value of variable i <= upper. An inactive variable adds nothing.
 * An open side is infinite, and an equality has lower == upper. */
typedef struct {
    const double *weights;
    double lower, upper;
} kg_linear;

typedef struct {
    size_t count;
    const kg_variable *variables;
    size_t linear_count;
    const kg_linear *linears;
    size_t exclusion_count;
    const kg_condition *exclusions;
} kg_space;

/* How many values a variable can be asked at: infinite for a float without a step. */
double kg_variable_size(const kg_variable *variable);
double kg_variable_to_unit(const kg_variable *variable, double natural);
/* The nearest value that can be asked. A stepped value is the double nearest to its decimal. */
double kg_variable_from_unit(const kg_variable *variable, double unit);
/* d natural / d unit of a float or an int, ignoring steps. */
double kg_variable_slope(const kg_variable *variable, double unit);
/* Whether a natural value is within the bounds, or a live level. */
bool kg_variable_admits(const kg_variable *variable, double natural);

bool kg_match_holds(const kg_match *match, double natural);
bool kg_condition_holds(const kg_condition *condition, const double *natural);

/* The index of the variable that has costs, or space->count. */
size_t kg_space_fidelity(const kg_space *space);

/* Whether a variable's `when` holds at a natural point. */
bool kg_space_is_active(const kg_space *space, size_t variable, const double *natural);
void kg_space_to_unit(const kg_space *space, const double *natural, double *unit);
/* Rounds each variable, then marks the inactive ones. */
void kg_space_from_unit(const kg_space *space, const double *unit, double *natural);

/* Whether a natural point is within the bounds, on live levels, within the linear constraints
 * (up to rounding) and not excluded. It need not be on a step: rigs do not always land on one. */
bool kg_space_admits(const kg_space *space, const double *natural);
/* Only the linear constraints, to a tolerance relative to their terms, and the exclusions. */
bool kg_space_rules_hold(const kg_space *space, const double *natural, double tolerance);

/* KG_INVALID if no point that could be asked is admitted. */
kg_status kg_space_check(kg_arena *arena, const kg_space *space, kg_error *error);

#endif
