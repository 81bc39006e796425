// Two arrays may be the same only if no row of the one reaches into the next row of the other.
// with: support/data.c
// args: cost-model=unlimited no-reorder
#include "../support/data.h"

#include <stdlib.h>

#define TWO_PASSES(name, extra)                                                                    \
    __attribute__((noipa)) static void name(int n, int m, double *a, const double *b, double *c,   \
                                            const double *d)                                       \
    {                                                                                              \
        for (int i = 0; i < n; i++)                                                                \
            for (int j = 0; j < m; j++)                                                            \
                a[i * m + j] = d[i * m + j] * 2;                                                   \
        for (int i = 0; i < n; i++)                                                                \
            for (int j = 0; j < m + (extra); j++)                                                  \
                c[i * (m + 1) + j] = b[i * m + j] + d[i * m + j];                                  \
    }

TWO_PASSES(longer, 1) // remark: optimized: affopt-fuse
TWO_PASSES(alike, 0)  // remark: optimized: affopt-fuse

int main(void)
{
    enum {
        N = 19,
        M = 21,
        SIZE = N * (M + 1)
    };
    double *a = filled(SIZE, 1), *c = filled(SIZE, 2), *d = filled(SIZE, 3);
    longer(N, M, a, a, c, d);
    show(c, SIZE);
    fill(a, SIZE, 4);
    alike(N, M, a, a, c, d);
    show(c, SIZE);
    free(a);
    free(c);
    free(d);
}
