// A loop that cannot be modelled hides neither its neighbours nor the loops inside it.
#include "../support/arena.h"

KERNEL void kernel(int n, unsigned *a, unsigned *b)
{
    for (int round = 0; round < 2; round++) { // remark: missed: affopt-fuse: .*calls a function
        for (int i = 0; i < n; i++)
            b[i] += a[i];
        for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
            a[i] ^= b[i];
        report("round", round);
    }
    for (int i = 0; i < n && a[i] % 100; i++)
        b[i]++;
    for (int i = 0; i < n; i++)
        b[i] -= a[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        a[i] += b[i];
}

int main(void)
{
    LENGTHS(kernel(n, A, B));
}
