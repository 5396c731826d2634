/* Stationary kernels, as functions of the squared distance r2 with k(0) = 1. */
#ifndef KG_CORE_GP_KERNEL_H
#define KG_CORE_GP_KERNEL_H

#include "core/problem.h"

typedef struct {
    /* Past this r2 the kernel is nothing, and exp would take its slow path. Callers clamp. */
    double reach;
    /* k and its first derivative in r2. */
    void (*evaluate)(size_t count, const double *r2, double *k, double *k1);
    /* The next two derivatives, which told gradients need; NULL if the kernel is too rough. */
    void (*curvature)(size_t count, const double *r2, const double *k1, double *k2, double *k3);
} kg_kernel;

/* kind is not KG_KERNEL_AUTO. */
const kg_kernel *kg_kernel_of(kg_kernel_kind kind);

#endif
