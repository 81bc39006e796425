// The Fortran BLAS. Triangles are upper, and stand on the left.
#include "blas-operands.h"

// Fortran takes each argument by address, and then the length of each string.
typedef const char *letter;
typedef const int *integer;
typedef const double *input;
void dgemm_(letter, letter, integer, integer, integer, input, input, integer, input, integer, input,
            double *, integer, size_t, size_t);
void dsyrk_(letter, letter, integer, integer, input, input, integer, input, double *, integer,
            size_t, size_t);
void dtrsm_(letter, letter, letter, letter, integer, integer, input, input, integer, double *,
            integer, size_t, size_t, size_t, size_t);
void dtrmm_(letter, letter, letter, letter, integer, integer, input, input, integer, double *,
            integer, size_t, size_t, size_t, size_t);
void dsymm_(letter, letter, integer, integer, input, input, integer, input, integer, input,
            double *, integer, size_t, size_t);
void dgemv_(letter, integer, integer, input, input, integer, input, integer, input, double *,
            integer, size_t);

static inline void gemm(char form_of_a, char form_of_b)
{
    dgemm_(&form_of_a, &form_of_b, &n, &n, &n, &alpha, a, &n, b, &n, &beta, c, &n, 1, 1);
}

static inline void syrk(char form)
{
    dsyrk_("U", &form, &n, &n, &alpha, a, &n, &beta, c, &n, 1, 1);
}

static inline void trsm(char form)
{
    dtrsm_("L", "U", &form, "N", &n, &n, &one, triangle, &n, c, &n, 1, 1, 1, 1);
}

static inline void gemv(char form)
{
    static const int step = 1;
    dgemv_(&form, &n, &n, &alpha, a, &n, b, &step, &beta, c, &step, 1);
}

static void trmm(void)
{
    dtrmm_("L", "U", "N", "N", &n, &n, &one, triangle, &n, c, &n, 1, 1, 1, 1);
}

static void symm(void)
{
    dsymm_("L", "U", &n, &n, &alpha, a, &n, b, &n, &beta, c, &n, 1, 1);
}
