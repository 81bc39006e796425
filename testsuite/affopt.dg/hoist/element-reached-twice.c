// The fixed element is also one of those that the loop moves over.
#include "../support/arena.h"

KERNEL void kernel(int n, int k, unsigned *a)
{
    for (int i = 0; i < n; i++) // remark: missed: affopt-hoist: .*same element
        a[k] += a[i] * 3;
}

KERNEL void by_bytes(int n, unsigned *total, const unsigned *a)
{
    for (int i = 0; i < n; i++) {
        *total += a[i];
        ((unsigned char *)total)[1] ^= 0x55;
    }
}

int main(void)
{
    LENGTHS(kernel(n, n / 2, A));
    LENGTHS(by_bytes(n, B, A));
}
