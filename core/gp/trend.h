/* Polynomials of the features, with Gaussian coefficients. They enter the covariance as
 * basis * weights * basis', so that the data decide how much of each term there is. */
#ifndef KG_CORE_GP_TREND_H
#define KG_CORE_GP_TREND_H

#include "core/gp/features.h"

/* From the simplest up, so that a plain shape is learned from few points. */
typedef enum {
    KG_TERM_CONSTANT,
    KG_TERM_LINEAR,
    KG_TERM_BOWL,    /* the sum of the squares */
    KG_TERM_SQUARES, /* each square */
    KG_TERM_CROSS,   /* each product of two features */
    KG_TERM_COUNT,
} kg_term;

/* Adds coefficient * features[a] * features[b] to a basis function. */
typedef struct {
    size_t function, a, b;
    double coefficient;
} kg_monomial;

/* A function's weight is its term's, times a power of the relevance of each variable in it. */
typedef struct {
    kg_term term;
    size_t variable_count, variables[2];
} kg_basis_function;

typedef struct {
    size_t width;
    kg_basis_function *functions;
    size_t monomial_count;
    kg_monomial *monomials;
} kg_trend;

kg_trend kg_trend_create(kg_arena *arena, const kg_features *features, kg_trend_kind kind);
bool kg_trend_has(const kg_trend *trend, kg_term term);

void kg_trend_basis(const kg_trend *trend, const double *features, double *basis);
/* The derivative of the basis as the features change at the rates in tangent. */
void kg_trend_tangent(const kg_trend *trend, const double *features, const double *tangent,
                      double *basis);
/* Adds the gradient of weights . basis to d_features. */
void kg_trend_backward(const kg_trend *trend, const double *features, const double *weights,
                       double *d_features);

#endif
