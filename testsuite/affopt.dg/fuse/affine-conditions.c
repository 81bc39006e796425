// Conditions on counters become part of the domains, the range test that relies on a wrap too.
#include "../support/arena.h"

KERNEL void edges(int n, const unsigned *a, unsigned *b, unsigned *c)
{
    for (int i = 0; i < n; i++)
        if (i >= 5 && i < 900)
            b[i] = a[i] * 3;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        c[i] += i > 0 ? b[i - 1] + a[i] : a[i];
}

KERNEL void triangles(int n, const unsigned *a, unsigned *b, unsigned *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            b[i * n + j] = a[i * n + j] * 3;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        for (int j = 0; j <= i; j++)
            c[i * n + j] = a[i * n + j] + b[i * n + j];
}

int main(void)
{
    LENGTHS(edges(n, A, B, C));
    SIDES(triangles(n, A, B, C));
}
