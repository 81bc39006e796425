// Lanes that differ cannot be stored to one element as a vector.
// with: support/data.c
// args: tile-size=2
#include "../support/data.h"

#include <stdlib.h>

__attribute__((noipa)) static void to_one(int n, int m, const double *a, double *last, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            c[i * m + j] = a[i * m + j] * 2;
            last[i] = a[i * m + j];
        }
}

__attribute__((noipa)) static void to_each(int n, int m, const double *a, double *last, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) { // remark: optimized: affopt-reorder: .*vectors
            c[i * m + j] = a[i * m + j] * 2;
            last[j] = a[i * m + j];
        }
}

int main(void)
{
    enum {
        N = 19,
        M = 21,
        SIZE = N * M
    };
    double *a = filled(SIZE, 1), *last = filled(M, 2), *c = filled(SIZE, 3);
    to_one(N, M, a, last, c);
    show(last, M);
    to_each(N, M, a, last, c);
    show(last, M);
    show(c, SIZE);
    free(a);
    free(last);
    free(c);
}
