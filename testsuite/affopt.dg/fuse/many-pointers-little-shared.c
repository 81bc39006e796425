// A guard over many pointers slows down tiny calls, so fusion must save much for it.
// levels: -O2
#include "../support/arena.h"

KERNEL void little(int n, long *a, long *b, long *c, long *d, long *e, long *f, long *g, long *h)
{
    for (int i = 0; i < n; i++)
        a[i] += b[i] * c[i] + d[i];
    for (int i = 0; i < n; i++) // remark: missed: affopt-fuse: .*checking so many pointers
        e[i] += f[i] * g[i] + h[i] * a[i];
}

KERNEL void much(int n, unsigned *a, unsigned *b, unsigned *c, unsigned *d, unsigned *e,
                 unsigned *f, unsigned *g, unsigned *h)
{
    for (int i = 0; i < n; i++)
        a[i] += b[i] * c[i] + d[i] * f[i] + g[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        e[i] += f[i] * g[i] + h[i] * a[i] + b[i] * c[i];
}

#define EIGHT A, A + 1000, A + 2000, A + 3000, B, B + 1000, B + 2000, B + 3000

int main(void)
{
    static long w[8][1001];
    WITH_SIZES(little(n, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]), 0, 2, 999, 1001);
    WITH_SIZES(much(n, EIGHT), 0, 2, 999, 1001);
}
