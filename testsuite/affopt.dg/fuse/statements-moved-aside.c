// A statement between the loops moves past one of them, so its memory must be apart from theirs.
#include "../support/arena.h"

KERNEL void moved_up(int n, unsigned *a, unsigned *b, unsigned *cell)
{
    for (int i = 0; i < n; i++)
        b[i] = a[i] * 3;
    *cell = 7;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        a[i] += b[i];
}

KERNEL void moved_down(int n, unsigned *a, unsigned *b, unsigned *cell)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i];
    *cell = sum;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        b[i] += a[i];
}

int main(void)
{
    LENGTHS(moved_up(n, A, B, C));
    LENGTHS(moved_up(n, A, B, A + n / 2));
    LENGTHS(moved_down(n, A, B, C));
    LENGTHS(moved_down(n, A, B, A + n / 2));
}
