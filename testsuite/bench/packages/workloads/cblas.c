// GSL's CBLAS, by rows as GSL calls it. Triangles are upper, and stand on the left.
#include "blas-operands.h"

#include <gsl/gsl_cblas.h>

static inline enum CBLAS_TRANSPOSE transpose(char form)
{
    return form == 'T' ? CblasTrans : CblasNoTrans;
}

static inline void gemm(char form_of_a, char form_of_b)
{
    cblas_dgemm(CblasRowMajor, transpose(form_of_a), transpose(form_of_b), n, n, n, alpha, a, n, b,
                n, beta, c, n);
}

static inline void syrk(char form)
{
    cblas_dsyrk(CblasRowMajor, CblasUpper, transpose(form), n, n, alpha, a, n, beta, c, n);
}

static inline void trsm(char form)
{
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasUpper, transpose(form), CblasNonUnit, n, n, one,
                triangle, n, c, n);
}

static inline void gemv(char form)
{
    cblas_dgemv(CblasRowMajor, transpose(form), n, n, alpha, a, n, b, 1, beta, c, 1);
}

static void trmm(void)
{
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, n, n, one,
                triangle, n, c, n);
}

static void symm(void)
{
    cblas_dsymm(CblasRowMajor, CblasLeft, CblasUpper, n, n, alpha, a, n, b, n, beta, c, n);
}
