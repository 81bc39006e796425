// The operands and the calls that the drivers of both BLAS interfaces share.
#include "driver.h"

static const double alpha = 1.5, beta = 0.5, one = 1;
static double *a, *b, *c, *triangle;

static void prepare(void)
{
    size_t count = (size_t)n * n;
    a = inexact_doubles(count);
    b = inexact_doubles(count);
    c = inexact_doubles(count);
    // So near the identity that repeated solves and products in place keep their magnitude.
    triangle = inexact_doubles(count);
    for (size_t i = 0; i < count; i++)
        triangle[i] = 1e-8 * triangle[i] + (i % (n + 1) == 0);
}

static void add_results(void)
{
    add_doubles(c, (size_t)n * n);
}

// A capital T transposes an operand, and N does not.
static inline void gemm(char form_of_a, char form_of_b);
static inline void syrk(char form);
static inline void trsm(char form);
static inline void gemv(char form);
static void trmm(void);
static void symm(void);

#define DEFINE_CALL(name, call)                                                                    \
    static void name(void)                                                                         \
    {                                                                                              \
        call;                                                                                      \
    }

DEFINE_CALL(gemm_nn, gemm('N', 'N'))
DEFINE_CALL(gemm_nt, gemm('N', 'T'))
DEFINE_CALL(gemm_tn, gemm('T', 'N'))
DEFINE_CALL(gemm_tt, gemm('T', 'T'))
DEFINE_CALL(syrk_n, syrk('N'))
DEFINE_CALL(syrk_t, syrk('T'))
DEFINE_CALL(trsm_n, trsm('N'))
DEFINE_CALL(trsm_t, trsm('T'))
DEFINE_CALL(gemv_n, gemv('N'))
DEFINE_CALL(gemv_t, gemv('T'))

int main(int argc, char **argv)
{
    static const struct call calls[] = {
        {"dgemm-NN", gemm_nn}, {"dgemm-NT", gemm_nt}, {"dgemm-TN", gemm_tn}, {"dgemm-TT", gemm_tt},
        {"dsyrk-N", syrk_n},   {"dsyrk-T", syrk_t},   {"dtrsm-N", trsm_n},   {"dtrsm-T", trsm_t},
        {"dgemv-N", gemv_n},   {"dgemv-T", gemv_t},   {"dtrmm", trmm},       {"dsymm", symm},
        {NULL, NULL},
    };
    return drive(argc, argv, calls);
}
