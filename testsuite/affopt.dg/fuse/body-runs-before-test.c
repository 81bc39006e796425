// A do-while loop runs once even when its bound says that it should not.
#include "../support/arena.h"

KERNEL void kernel(int n, const unsigned *a, unsigned *b, unsigned *c)
{
    int i = 0, j = 0;
    do
        b[i] = a[i] * 3;
    while (++i < n);
    do
        c[j] = a[j] + b[j];
    while (++j < n);
}

int main(void)
{
    WITH_SIZES(kernel(n, A, B, C), -5, 0, 1, 2, 5000);
}
