// Subscripts that differ by a constant: the shift follows from their step.
#include "../support/arena.h"

KERNEL void never_meet(int n, unsigned *a, unsigned *b)
{
    for (int i = 0; i < n; i++)
        a[2 * i] += b[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        b[i] ^= a[2 * i + 3];
}

KERNEL void two_ahead(int n, unsigned *a, unsigned *b)
{
    for (int i = 0; i < n; i++)
        a[2 * i] += b[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        b[i] ^= a[2 * i + 4];
}

KERNEL void backwards(int n, unsigned *a, unsigned *b)
{
    for (int i = 0; i < n; i++)
        a[-i] += b[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        b[i] ^= a[-i - 2];
}

// The inner counter moves the subscript too, so the constant does not tell the outer distance.
KERNEL void skewed(int n, unsigned *a, unsigned *b)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i + j] += b[i * n + j];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            b[i * n + j] ^= a[i + j];
}

// The wider access also covers the element after the one that it names.
KERNEL void wider(int n, unsigned *a, unsigned *b)
{
    for (int i = 0; i < n; i++)
        a[2 * i + 1] += b[i];
    for (int i = 0; i < n; i++) {
        unsigned long long pair;
        memcpy(&pair, a + 2 * i + 2, sizeof pair);
        b[i] ^= pair >> 32;
    }
}

int main(void)
{
    LENGTHS(never_meet(n, A, B));
    LENGTHS(two_ahead(n, A, B));
    LENGTHS(backwards(n, B - 1, B));
    SIDES(skewed(n, A, B));
    LENGTHS(wider(n, A, B));
}
