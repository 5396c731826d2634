#include "core/gp/kernel.h"

#include "core/math/vector.h"

/* Derivatives that are singular at r = 0 only ever multiply a difference that is 0 there. */
static const double NEARLY_ZERO = 1e-50;

KG_VECTORIZED static void squared_exponential(size_t count, const double *r2, double *k, double *k1)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double decay = exp(-0.5 * r2[i]);
        k[i] = decay;
        k1[i] = -0.5 * decay;
    }
}

KG_VECTORIZED static void squared_exponential_curvature(size_t count, const double *r2,
                                                        const double *k1, double *k2, double *k3)
{
    (void)r2;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        k2[i] = -0.5 * k1[i];
        k3[i] = 0.25 * k1[i];
    }
}

KG_VECTORIZED static void exponential(size_t count, const double *r2, double *k, double *k1)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double r = sqrt(r2[i]), decay = exp(-r);
        k[i] = decay;
        k1[i] = -0.5 * decay / (r + NEARLY_ZERO);
    }
}

KG_VECTORIZED static void matern32(size_t count, const double *r2, double *k, double *k1)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double s = sqrt(3 * r2[i]), decay = exp(-s);
        k[i] = (1 + s) * decay;
        k1[i] = -1.5 * decay;
    }
}

KG_VECTORIZED static void matern32_curvature(size_t count, const double *r2, const double *k1,
                                             double *k2, double *k3)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double inverse = 1 / (sqrt(3 * r2[i]) + NEARLY_ZERO);
        k2[i] = -1.5 * k1[i] * inverse;
        k3[i] = -1.5 * k2[i] * inverse * (1 + inverse);
    }
}

KG_VECTORIZED static void matern52(size_t count, const double *r2, double *k, double *k1)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double s = sqrt(5 * r2[i]), decay = exp(-s);
        k[i] = (1 + s + s * s * (1.0 / 3)) * decay;
        k1[i] = -5.0 / 6 * (1 + s) * decay;
    }
}

KG_VECTORIZED static void matern52_curvature(size_t count, const double *r2, const double *k1,
                                             double *k2, double *k3)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double s = sqrt(5 * r2[i]);
        k2[i] = -2.5 * k1[i] / (1 + s);
        k3[i] = -2.5 * k2[i] / (s + NEARLY_ZERO);
    }
}

static const kg_kernel kernels[] = {
    [KG_SQUARED_EXPONENTIAL] = {200, squared_exponential, squared_exponential_curvature},
    [KG_EXPONENTIAL] = {10000, exponential, NULL},
    [KG_MATERN32] = {3300, matern32, matern32_curvature},
    [KG_MATERN52] = {2000, matern52, matern52_curvature},
};

const kg_kernel *kg_kernel_of(kg_kernel_kind kind)
{
    return &kernels[kind];
}
