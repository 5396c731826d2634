/* The `search` and `model` settings. */
#ifndef KG_API_SETTINGS_H
#define KG_API_SETTINGS_H

#include "api/spec.h"

/* kg_search_type decodes into a kg_search_settings. */
extern const kg_type kg_search_type, kg_model_type;

/* Lays a `model` object, or NULL, over the settings of all of a spec's outputs. */
bool kg_model_apply(kg_scope *scope, const kg_spec *spec, const json_t *model, const kg_path *at,
                    kg_output *outputs);
/* The same for one output's own `model`, which cannot couple it to others. */
bool kg_model_apply_own(kg_scope *scope, const kg_spec *spec, const json_t *model,
                        const kg_path *at, kg_output *output);

/* A spec's problem under one request's `model` object, or NULL. */
bool kg_model_override(kg_scope *scope, const kg_spec *spec, const json_t *model, const kg_path *at,
                       kg_problem *problem);

#endif
