// A loop that vectorises and one that cannot take turns on strips.
// flags: -ftree-vectorize
#include "../support/arena.h"

KERNEL void kernel(int n, const unsigned *a, unsigned *b)
{
    unsigned total = 0;
    for (int i = 0; i < n; i++) // remark: loop vectorized
        b[i] = (a[i] ^ a[i] >> 7) * 5 + (a[i] >> 3);
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        b[i] = total = total * 3 + b[i];
}

int main(void)
{
    WITH_SIZES(kernel(n, A, B), 0, 1, 511, 512, 513, 16384, 39999);
}
