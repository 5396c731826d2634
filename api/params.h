/* Between the values that users name and the numbers that the core takes (core/space/space.h).
 * NaN stands for what is absent: an inactive variable, or an output that was not measured. */
#ifndef KG_API_PARAMS_H
#define KG_API_PARAMS_H

#include "api/spec.h"

double *kg_nans(kg_arena *arena, size_t count);
/* Whether any is not NaN. Takes NULL. */
bool kg_any_number(const double *values, size_t count);
/* Equal, or both NaN. */
bool kg_same_numbers(const double *a, const double *b, size_t count);

bool kg_has_levels(const kg_variable *variable);
/* The text by which a level is known, or NULL if the value cannot be a level. */
const char *kg_level_text(kg_arena *arena, const json_t *value);
/* The index of the level that has this natural value. */
size_t kg_level_of(const kg_spec *spec, size_t variable, double natural);

/* Takes any value that a model can use, within the bounds or not. */
bool kg_value_decode(kg_scope *scope, const kg_spec *spec, size_t variable, const json_t *value,
                     const kg_path *at, double *natural);
/* The inverse. */
const json_t *kg_value_json(const kg_spec *spec, size_t variable, double natural);

/* Sets the variables that an object names, and leaves the others as they are. */
bool kg_params_overlay(kg_scope *scope, const kg_spec *spec, const json_t *params,
                       const kg_path *at, double *point);
/* Clears the inactive variables, and refuses a point that lacks an active one. */
bool kg_point_complete(kg_scope *scope, const kg_spec *spec, const kg_path *at, double *point);
/* Both steps, for params that must name a whole point. */
bool kg_point_decode(kg_scope *scope, const kg_spec *spec, const json_t *params, const kg_path *at,
                     double *point);
/* A list of such params, row by row. */
bool kg_points_decode(kg_scope *scope, const kg_spec *spec, const json_t *list, const kg_path *at,
                      const double **points);

/* Each writes null for NULL. */
void kg_params_encode(kg_text *out, const kg_spec *spec, const double *point);
void kg_outputs_encode(kg_text *out, const kg_spec *spec, const double *values);
void kg_gradients_encode(kg_text *out, const kg_spec *spec, const double *gradients);

#endif
