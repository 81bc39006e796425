// A memmove may run element by element only where its ends are apart.
#include "../support/arena.h"

KERNEL void kernel(int n, unsigned *to, const unsigned *from)
{
    unsigned total = 0;
    memmove(to, from, n * sizeof *to);
    for (int i = 0; i < n; i++)
        to[i] = total = total * 3 + to[i];
}

KERNEL void within(int n, unsigned *a)
{
    memmove(a + 1, a, n * sizeof *a);
    for (int i = 0; i < n; i++)
        a[i + 1] *= 3;
}

int main(void)
{
    WITH_SIZES(kernel(n, A + 1, A), 0, 37, 30000);
    WITH_SIZES(kernel(n, B, A), 0, 37, 30000);
    WITH_SIZES(within(n, A), 0, 37, 30000);
}
