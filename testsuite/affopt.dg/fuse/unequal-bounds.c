// One loop may end, or start, at a distance from the other that only the run time knows.
#include "../support/arena.h"

KERNEL void ends(int n, int m, const unsigned *a, unsigned *b, unsigned *c)
{
    for (int i = 0; i < n; i++)
        b[i] = a[i] * 3;
    for (int i = 0; i < m; i++) // remark: optimized: affopt-fuse
        c[i] = a[i] + b[i];
}

KERNEL void starts(int n, int first, const unsigned *a, unsigned *b, unsigned *c)
{
    for (int i = 0; i < n; i++)
        b[i] = a[i] * 3;
    for (int i = first; i < n; i++) // remark: optimized: affopt-fuse
        c[i] = a[i] + b[i];
}

int main(void)
{
    LENGTHS(ends(n, n / 2, A, B, C));
    LENGTHS(ends(n, n + 100, A, B, C));
    LENGTHS(starts(n, n / 3, A + 9, B + 9, C + 9));
    LENGTHS(starts(n, -9, A + 9, B + 9, C + 9));
}
