#include "tests/core/sample.h"

#include "core/math/vector.h"
#include "tests/check_main.h"

enum { POINTS = 9 };

void sample_point(kg_random *random, double *unit)
{
    for (size_t v = 0; v < SAMPLE_ORDERED; v++)
        unit[v] = kg_random_uniform(random);
    unit[3] = (double)kg_random_below(random, 3);
    unit[4] = (double)kg_random_below(random, 2);
}

static const kg_space *sample_space(unsigned features)
{
    static const double costs[] = {1, 10};
    kg_variable *variables = KG_NEW(arena, kg_variable, SAMPLE_VARIABLES);
    variables[0] = (kg_variable){KG_FLOAT, .min = 1, .max = 9};
    variables[1] = (kg_variable){KG_FLOAT, .min = -2, .max = 3};
    variables[2] = (kg_variable){KG_INT, .min = 2, .max = 50};
    variables[3] = (kg_variable){KG_CATEGORICAL, .level_count = 3};
    variables[4] = (kg_variable){KG_CATEGORICAL, .level_count = 2, .target = 1,
                                 .costs = features & WITH_FIDELITY ? costs : NULL};
    kg_space *space = KG_NEW(arena, kg_space, 1);
    *space = (kg_space){.count = SAMPLE_VARIABLES, .variables = variables};
    return space;
}

static const kg_dataset *sample_dataset(unsigned features, kg_random *random)
{
    static const kg_member members[] = {{1, 3, 1.7, NULL}, {1, 3, 2.2, NULL}};
    static const kg_model_settings settings = {0};
    kg_row *rows = KG_NEW(arena, kg_row, 2 * (size_t)POINTS);
    size_t count = 0;
    for (size_t i = 0; i < POINTS; i++) {
        double *point = kg_doubles(arena, SAMPLE_VARIABLES);
        sample_point(random, point);
        kg_row row = {point, features & WITH_COUPLING ? i % 2 : 0, KG_VALUE,
                      .result = 1 + 2 * kg_random_uniform(random),
                      .variance = features & WITH_KNOWN_ERRORS && i % 3 ? 0.01 : NAN};
        rows[count++] = row;
        row.direction = i % SAMPLE_ORDERED;
        row.derivative = kg_random_normal(random);
        if (features & WITH_DERIVATIVES && i != 4)
            rows[count++] = row;
    }
    kg_dataset *data = KG_NEW(arena, kg_dataset, 1);
    *data = (kg_dataset){
        sample_space(features), &settings, features & WITH_COUPLING ? 2 : 1, members, count, rows};
    return data;
}

kg_gp *sample_gp(unsigned features, kg_kernel_kind kernel, kg_warp_kind warp, size_t spare)
{
    kg_random random = kg_random_stream(features, "sample", kernel);
    const kg_form form = {
        .kernel = kernel,
        .warp = warp,
        .trend = KG_TREND_QUADRATIC,
        .log_inputs = features & WITH_LOG_INPUTS,
        .sheared = features & WITH_SHEAR,
        .additive = features & WITH_ADDITIVE_KERNEL && !(features & WITH_DERIVATIVES),
        .correlated_levels = features & WITH_CORRELATED_LEVELS,
    };
    kg_gp *gp = kg_gp_create(arena, sample_dataset(features, &random), &form, spare);
    const kg_parameter *parameters = kg_parameters_of(arena, gp, NAN);
    double *theta = kg_doubles(arena, gp->layout.count);
    for (size_t p = 0; p < gp->layout.count; p++) {
        const bool noise = p >= gp->layout.noise && p < gp->layout.common_scale;
        theta[p] = (noise ? -3 : parameters[p].start) +
                   parameters[p].free * 0.4 * kg_random_uniform(&random);
    }
    ck_assert(kg_gp_condition(gp, theta));
    return gp;
}
