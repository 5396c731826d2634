#include "core/math/linear.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

void kg_copy(size_t count, const double *from, double *to)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

void kg_fill(size_t count, double value, double *to)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] = value;
}

double kg_dot(size_t count, const double *a, const double *b)
{
    return cblas_ddot((int)count, a, 1, b, 1);
}

void kg_add_product(kg_matrix a, const double *x, double *y)
{
    cblas_dgemv(CblasColMajor, CblasNoTrans, (int)a.rows, (int)a.columns, 1, a.at, (int)a.stride, x,
                1, 1, y, 1);
}

void kg_transposed_product(kg_matrix a, const double *x, double *y)
{
    kg_fill(a.columns, 0, y);
    cblas_dgemv(CblasColMajor, CblasTrans, (int)a.rows, (int)a.columns, 1, a.at, (int)a.stride, x,
                1, 1, y, 1);
}

void kg_add_matrix_product(kg_matrix a, kg_matrix b, kg_matrix c)
{
    if (a.columns)
        cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, (int)c.rows, (int)c.columns,
                    (int)a.columns, 1, a.at, (int)a.stride, b.at, (int)b.stride, 1, c.at,
                    (int)c.stride);
}

void kg_add_outer(kg_matrix a, kg_matrix c)
{
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, (int)c.rows, (int)a.columns, 1, a.at,
                (int)a.stride, 1, c.at, (int)c.stride);
}

void kg_subtract_inner(kg_matrix a, kg_matrix c)
{
    cblas_dsyrk(CblasColMajor, CblasLower, CblasTrans, (int)c.rows, (int)a.rows, -1, a.at,
                (int)a.stride, 1, c.at, (int)c.stride);
}

bool kg_cholesky(kg_matrix a)
{
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)a.rows, a.at, (int)a.stride) != 0)
        return false;
    /* dpotrf reports success on a matrix that holds NaN. */
    for (size_t i = 0; i < a.rows; i++)
        if (!isfinite(kg_column_of(a, i)[i]))
            return false;
    return true;
}

void kg_cholesky_inverse(kg_matrix factor)
{
    /* Fails only for a zero on the diagonal, which kg_cholesky never leaves. */
    (void)LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', (int)factor.rows, factor.at,
                              (int)factor.stride);
}

void kg_solve_lower(kg_matrix factor, double *x)
{
    cblas_dtrsv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, (int)factor.rows, factor.at,
                (int)factor.stride, x, 1);
}

void kg_solve_upper(kg_matrix factor, double *x)
{
    cblas_dtrsv(CblasColMajor, CblasLower, CblasTrans, CblasNonUnit, (int)factor.rows, factor.at,
                (int)factor.stride, x, 1);
}

void kg_solve_columns(kg_matrix factor, kg_matrix b)
{
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)factor.rows,
                (int)b.columns, 1, factor.at, (int)factor.stride, b.at, (int)b.stride);
}
