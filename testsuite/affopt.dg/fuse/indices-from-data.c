// An index from data may reach anything, unless its type is narrow enough to check its range.
#include "../support/arena.h"

KERNEL void anywhere(int n, const unsigned *table, const unsigned *a, unsigned *b, unsigned *c)
{
    for (int i = 0; i < n; i++)
        b[i] = table[a[i] % 9001];
    for (int i = 0; i < n; i++) // remark: missed: affopt-fuse: arrays may overlap
        c[i] = a[i] + b[i];
}

KERNEL void by_byte(int n, const unsigned *table, const unsigned char *a, unsigned *b, unsigned *c)
{
    for (int i = 0; i < n; i++)
        b[i] = table[a[i]];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        c[i] = a[i] + b[i];
}

KERNEL void scattered(int n, unsigned *restrict a, unsigned *restrict b)
{
    for (int i = 0; i < n; i++)
        a[b[i] % n] += i;
    for (int i = 0; i < n; i++) // remark: missed: affopt-fuse: .*much later
        b[i] += a[i];
}

int main(void)
{
    LENGTHS(anywhere(n, C, A, B, C));
    LENGTHS(by_byte(n, A, (unsigned char *)A, B, C));
    LENGTHS(by_byte(n, C - 250, (unsigned char *)A, B, C));
    LENGTHS(scattered(n, A, B));
}
