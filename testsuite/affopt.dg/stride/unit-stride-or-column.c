// A stride is taken to be 1, but a row length is not.
// flags: -ftree-vectorize
// levels: -O2
#include "../support/arena.h"

KERNEL void strided(long n, unsigned *a, long step)
{
    for (long i = 0; i < n; i++) // remark: optimized: affopt-stride: the stride is 1
        a[i * step] += 3;
}

KERNEL void column(long n, unsigned *a, long pitch, long x)
{
    for (long i = 0; i < n; i++) // no-remark: optimized: affopt-stride
        a[i * pitch + x] += 3;
}

int main(void)
{
    LENGTHS(strided(n, A, 1));
    LENGTHS(strided(n, A, 2));
    LENGTHS(column(n, A, 3, 1));
}
