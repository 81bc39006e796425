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

typedef unsigned short __attribute__((may_alias)) word;

KERNEL void much(int n, word *a, word *b, word *c, word *d, word *e, word *f, word *g, word *h)
{
    for (int i = 0; i < n; i++)
        a[i] += 1U * b[i] * c[i] + 1U * d[i] * f[i] + g[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        e[i] += 1U * f[i] * g[i] + 1U * h[i] * a[i] + 1U * b[i] * c[i];
}

#define FOUR(p) (word *)p, (word *)p + 1000, (word *)p + 2000, (word *)p + 3000

int main(void)
{
    static long w[8][1001];
    WITH_SIZES(little(n, w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]), 0, 2, 999, 1001);
    WITH_SIZES(much(n, FOUR(A), FOUR(B)), 0, 2, 999, 1001);
}
