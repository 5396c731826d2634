/* Loops that the compiler vectorizes, once for each instruction set. The loader picks one. */
#ifndef KG_CORE_MATH_VECTOR_H
#define KG_CORE_MATH_VECTOR_H

#include <math.h>
#include <stddef.h>

/* Clones are resolved before ThreadSanitizer has started, which crashes it. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define KG_VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
/* glibc has a vector exp, but announces it only under -ffast-math. */
__attribute__((simd("notinbranch"))) double exp(double x);
#else
#define KG_VECTORIZED
#endif

/* Arrays are padded to whole vectors, so that no loop has a tail that rounds differently. */
enum { KG_LANES = 8 };

static inline size_t kg_padded(size_t count)
{
    return (count + KG_LANES - 1) / KG_LANES * KG_LANES;
}

static inline double kg_square(double x)
{
    return x * x;
}

static inline double kg_clamp(double x, double lower, double upper)
{
    const double raised = x < lower ? lower : x;
    return raised > upper ? upper : raised;
}

static inline size_t kg_fewer(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t kg_more(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
