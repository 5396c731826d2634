/* BLAS and LAPACK, with sizes as size_t. Matrices are stored column by column. */
#ifndef KG_CORE_MATH_LINEAR_H
#define KG_CORE_MATH_LINEAR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t rows, columns;
    size_t stride; /* from one column to the next */
    double *at;
} kg_matrix;

static inline double *kg_column_of(kg_matrix matrix, size_t column)
{
    return matrix.at + column * matrix.stride;
}

void kg_copy(size_t count, const double *from, double *to);
void kg_fill(size_t count, double value, double *to);
double kg_dot(size_t count, const double *a, const double *b);

/* y += a x, and y = a' x. */
void kg_add_product(kg_matrix a, const double *x, double *y);
void kg_transposed_product(kg_matrix a, const double *x, double *y);
/* c += a b. */
void kg_add_matrix_product(kg_matrix a, kg_matrix b, kg_matrix c);
/* The lower triangle of c += a a', and of c -= a' a. */
void kg_add_outer(kg_matrix a, kg_matrix c);
void kg_subtract_inner(kg_matrix a, kg_matrix c);

/* Replaces a lower triangle with its Cholesky factor L. False if it is not positive definite. */
bool kg_cholesky(kg_matrix a);
/* Replaces L with the lower triangle of the inverse of L L'. */
void kg_cholesky_inverse(kg_matrix factor);
/* x = L^-1 x, x = L'^-1 x, and b = L^-1 b. */
void kg_solve_lower(kg_matrix factor, double *x);
void kg_solve_upper(kg_matrix factor, double *x);
void kg_solve_columns(kg_matrix factor, kg_matrix b);

#endif
