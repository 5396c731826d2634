/* The parts of kg_spec_decode, in the order in which it calls them. */
#ifndef KG_API_SPEC_PARTS_H
#define KG_API_SPEC_PARTS_H

#include "api/spec.h"

extern const kg_type kg_variable_type_fields, kg_linear_type;
#define KG_CONDITION_SCHEMA KG_EITHER_SCHEMA(KG_VALUE_SCHEMA, KG_LIST_SCHEMA(KG_VALUE_SCHEMA))

/* Adds the name of a variable or an output, unless it is taken. */
bool kg_spec_claim_name(kg_scope *scope, kg_spec *spec, kg_names *names, const char *name,
                        const kg_path *at);
/* Limits from the keys min and max, or from equals. Those not given are NaN. */
bool kg_limits_decode(kg_scope *scope, double min, double max, double equals, const kg_path *at,
                      double *lower, double *upper);

bool kg_variables_decode(kg_scope *scope, const json_t *list, kg_spec *spec);
/* Fills in each variable's `when`. */
bool kg_whens_decode(kg_scope *scope, const json_t *list, const kg_spec *spec,
                     kg_variable *variables);
bool kg_linears_decode(kg_scope *scope, const json_t *list, kg_spec *spec);
bool kg_exclusions_decode(kg_scope *scope, const json_t *list, kg_spec *spec);

#endif
