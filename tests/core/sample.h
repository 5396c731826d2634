/* A small random dataset that has any chosen mix of the model's features. */
#ifndef KG_TESTS_CORE_SAMPLE_H
#define KG_TESTS_CORE_SAMPLE_H

#include "core/gp/prior.h"
#include "core/math/random.h"

enum {
    WITH_DERIVATIVES = 1,
    WITH_COUPLING = 2,
    WITH_FIDELITY = 4,
    WITH_KNOWN_ERRORS = 8,
    WITH_LOG_INPUTS = 16,
    WITH_SHEAR = 32,
    WITH_CORRELATED_LEVELS = 64,
    WITH_ADDITIVE_KERNEL = 128, /* unless with derivatives */
    FEATURE_MIXES = 256,
};

/* Two floats, an int, a category, and a level that may be a fidelity. */
enum { SAMPLE_VARIABLES = 5, SAMPLE_ORDERED = 3 };

void sample_point(kg_random *random, double *unit);

/* The process is conditioned on random hyperparameters, with noise enough to be well posed. */
kg_gp *sample_gp(unsigned features, kg_kernel_kind kernel, kg_warp_kind warp, size_t spare);

#endif
