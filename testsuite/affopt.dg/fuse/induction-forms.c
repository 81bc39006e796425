// Pointers, countdowns, steps and unsigned products all count as affine loops.
#include "../support/arena.h"

KERNEL void pointers(const unsigned *a, const unsigned *end, unsigned *b, unsigned *c)
{
    for (const unsigned *p = a; p != end; p++)
        *b++ = *p * 3;
    for (const unsigned *p = a; p < end; p++) // remark: optimized: affopt-fuse
        *c++ += *p;
}

KERNEL void downwards(size_t n, const unsigned *a, unsigned *b, unsigned *c)
{
    for (size_t i = n; i-- > 0;)
        b[i] = a[i] * 3;
    for (size_t i = n; i-- > 0;) // remark: optimized: affopt-fuse
        c[i] = a[i] + b[i];
}

KERNEL int by_threes(int n, const unsigned *a, unsigned *b)
{
    int i;
    for (i = 0; i < n; i += 3)
        b[i] = a[i] * 3;
    for (i = 0; i < n; i += 3) // remark: optimized: affopt-fuse
        b[i + 1] = a[i] + b[i];
    return i;
}

KERNEL void unsigned_rows(unsigned n, unsigned m, unsigned first, unsigned *a, unsigned *b)
{
    for (unsigned i = 0; i < n; i++)
        for (unsigned j = 0; j < n; j++)
            b[first + i * m + j] += a[first + i * m + j];
    for (unsigned i = 0; i < n; i++) // remark: optimized: affopt-fuse
        for (unsigned j = 0; j < n; j++)
            a[first + i * m + j] ^= b[first + i * m + j];
}

int main(void)
{
    LENGTHS(pointers(A, A + n, B, C));
    LENGTHS(pointers(A + 1, A + 1 + n, A, C));
    LENGTHS(downwards(n, A, B, C));
    LENGTHS(downwards(n, A, A + 1, C));
    LENGTHS(C[0] = by_threes(n, A, B));
    SIDES(unsigned_rows(n, n + 2, 0, A, B));
    SIDES(unsigned_rows(n, -n, n * n, A, B));
}
