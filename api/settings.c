#include "api/settings.h"

#include "api/params.h"

#include <float.h>
#include <math.h>

const kg_type kg_search_type = {
    "Search",
    (const kg_field[]){
        {KG_FIELD("acquisition", KG_F_CHOICE, kg_search_settings, acquisition),
         .choices = kg_acquisition_names, .help = "What makes a point worth trying."},
        {KG_FIELD("alpha", KG_F_OPTIONAL, kg_search_settings, alpha), .automatic = true,
         .max = DBL_MAX, .help = "How many deviations the lower confidence bound subtracts."},
        {KG_FIELD("constraint_rule", KG_F_CHOICE, kg_search_settings, constraint_rule),
         .choices = kg_rule_names, .help = "When a point counts as likely to be feasible."},
        {KG_FIELD("phase", KG_F_CHOICE, kg_search_settings, phase), .choices = kg_phase_names,
         .help = "Whether to search everywhere, or to polish the best point."},
        {KG_FIELD("initial_design", KG_F_CHOICE, kg_search_settings, initial_design),
         .choices = kg_design_names, .help = "How the first points fill the space."},
        {KG_FIELD("initial_size", KG_F_COUNT, kg_search_settings, initial_size), .automatic = true,
         .min = 1, .max = KG_MOST_TRIALS,
         .help = "How many points come before the first model. Told points count."},
        {0},
    },
};

typedef struct {
    kg_model_settings settings;
    const json_t *length_scale, *coupled;
} model_wire;

const kg_type kg_model_type = {
    "Model",
    (const kg_field[]){
        {KG_FIELD("kernel", KG_F_CHOICE, model_wire, settings.kernel), .choices = kg_kernel_names,
         .help = "How smooth the function is."},
        {KG_FIELD("mean", KG_F_CHOICE, model_wire, settings.mean), .choices = kg_mean_names,
         .help = "What the model returns to far from the data."},
        {KG_FIELD("transform", KG_F_CHOICE, model_wire, settings.transform),
         .choices = kg_transform_names, .help = "What is modelled in place of the results."},
        {KG_FIELD("categorical", KG_F_CHOICE, model_wire, settings.categorical),
         .choices = kg_categorical_names, .help = "How categories relate to one another."},
        {KG_FIELD("ard", KG_F_SWITCH, model_wire, settings.ard), .automatic = true,
         .help = "Whether each variable has its own length scale."},
        {KG_FIELD("priors", KG_F_SWITCH, model_wire, settings.priors), .automatic = true,
         .help = "Whether priors guide the fit of the hyperparameters."},
        {KG_FIELD("length_scale", KG_F_ANY, model_wire, length_scale), .automatic = true,
         .schema = KG_EITHER_SCHEMA(KG_NUMBER_SCHEMA, KG_MAP_SCHEMA(KG_NUMBER_SCHEMA)),
         .help = "Fixes the length scale: one for all variables, or one by name for each."},
        {KG_FIELD("signal_variance", KG_F_OPTIONAL, model_wire, settings.signal_variance),
         .automatic = true, .positive = true, .help = "Fixes the variance of the function."},
        {KG_FIELD("noise_variance", KG_F_OPTIONAL, model_wire, settings.noise_variance),
         .automatic = true, .max = DBL_MAX, .help = "Fixes the variance of the noise."},
        {KG_FIELD("experts", KG_F_COUNT, model_wire, settings.experts), .automatic = true, .min = 1,
         .max = KG_MOST_EXPERTS, .help = "How many local models are blended."},
        {KG_FIELD("coupled", KG_F_ANY, model_wire, coupled), .automatic = true,
         .schema = KG_LIST_SCHEMA(KG_LIST_SCHEMA(KG_TEXT_SCHEMA)),
         .help = "Lists of outputs that are modelled jointly."},
        {0},
    },
};

static bool decode_scale(kg_scope *scope, const json_t *json, const kg_path *at, double *scale)
{
    *scale = json_number_value(json);
    return *scale > 0 || kg_expected(scope, "a number above 0", json, at);
}

static bool decode_named_scales(kg_scope *scope, const kg_spec *spec, const json_t *json,
                                const kg_path *at, double *scales)
{
    const char *name;
    json_t *scale;
    json_object_foreach ((json_t *)json, name, scale) {
        size_t v;
        if (!kg_names_require(scope, &spec->variables, "a variable", name, KG_AT(at, name), &v) ||
            !decode_scale(scope, scale, KG_AT(at, name), &scales[v]))
            return false;
    }
    for (size_t v = 0; v < spec->variables.count; v++)
        if (isnan(scales[v]))
            return KG_REFUSE(scope, KG_FAULT_MISSING, KG_AT(at, spec->variables.names[v]),
                             "give a length scale for every variable, or one number for all");
    return true;
}

static bool decode_length_scale(kg_scope *scope, const kg_spec *spec, const json_t *json,
                                const kg_path *at, kg_model_settings *settings)
{
    if (kg_is_auto(json)) {
        settings->length_scale_count = 0;
        return true;
    }
    settings->length_scale_count = json_is_object(json) ? spec->variables.count : 1;
    double *scales = kg_nans(&scope->arena, settings->length_scale_count);
    settings->length_scales = scales;
    return json_is_object(json) ? decode_named_scales(scope, spec, json, at, scales)
                                : decode_scale(scope, json, at, scales);
}

static bool overlay(kg_scope *scope, const kg_spec *spec, const json_t *model, const kg_path *at,
                    kg_model_settings *settings)
{
    model_wire wire = {.settings = *settings};
    if (!kg_decode(scope, &kg_model_type, model, at, &wire))
        return false;
    *settings = wire.settings;
    return !wire.length_scale ||
           decode_length_scale(scope, spec, wire.length_scale, KG_AT(at, "length_scale"), settings);
}

static bool decode_group(kg_scope *scope, const kg_spec *spec, const json_t *names, size_t group,
                         const kg_path *at, kg_output *outputs)
{
    if (json_array_size(names) < 2)
        return kg_expected(scope, "a list of two or more outputs, as in [[\"a\", \"b\"]]", names,
                           at);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *name = json_array_get(names, i);
        const kg_path *here = KG_AT_ITEM(at, i);
        size_t o;
        if (!json_is_string(name))
            return kg_expected(scope, "the name of an output", name, here);
        if (!kg_names_require(scope, &spec->outputs, "an output", json_string_value(name), here,
                              &o))
            return false;
        if (outputs[o].model.group)
            return KG_REFUSE(scope, KG_FAULT_INVALID, here,
                             "\"%.80s\" is coupled twice; put all its partners in one list",
                             outputs[o].name);
        outputs[o].model.group = group;
    }
    return true;
}

static bool decode_coupled(kg_scope *scope, const kg_spec *spec, const json_t *groups,
                           const kg_path *at, kg_output *outputs)
{
    if (!json_is_array(groups) && !kg_is_auto(groups))
        return kg_expected(scope, "lists of outputs, as in [[\"a\", \"b\"]]", groups, at);
    for (size_t o = 0; o < spec->outputs.count; o++)
        outputs[o].model.group = 0;
    for (size_t g = 0; g < json_array_size(groups); g++)
        if (!decode_group(scope, spec, json_array_get(groups, g), g + 1, KG_AT_ITEM(at, g),
                          outputs))
            return false;
    return true;
}

bool kg_model_apply(kg_scope *scope, const kg_spec *spec, const json_t *model, const kg_path *at,
                    kg_output *outputs)
{
    for (size_t o = 0; o < spec->outputs.count; o++)
        if (!overlay(scope, spec, model, at, &outputs[o].model))
            return false;
    const json_t *coupled = json_object_get(model, "coupled");
    return !kg_is_given(coupled) ||
           decode_coupled(scope, spec, coupled, KG_AT(at, "coupled"), outputs);
}

bool kg_model_apply_own(kg_scope *scope, const kg_spec *spec, const json_t *model,
                        const kg_path *at, kg_output *output)
{
    const json_t *coupled = json_object_get(model, "coupled");
    if (kg_is_given(coupled) && !kg_is_auto(coupled))
        return KG_REFUSE(scope, KG_FAULT_INVALID, KG_AT(at, "coupled"),
                         "coupling joins several outputs; move it to the study's \"model\"");
    return overlay(scope, spec, model, at, &output->model);
}

bool kg_model_override(kg_scope *scope, const kg_spec *spec, const json_t *model, const kg_path *at,
                       kg_problem *problem)
{
    kg_output *outputs = KG_NEW(&scope->arena, kg_output, spec->outputs.count);
    for (size_t o = 0; o < spec->outputs.count; o++)
        outputs[o] = spec->problem.outputs[o];
    *problem = spec->problem;
    problem->outputs = outputs;
    kg_error error;
    return kg_model_apply(scope, spec, model, at, outputs) &&
           kg_accept(scope, kg_problem_check(problem, &error), &error, at);
}
