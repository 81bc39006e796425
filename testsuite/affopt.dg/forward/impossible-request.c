// A request that cannot succeed still fails when the buffer is no longer needed.
// want: forward
#include "../support/arena.h"

KERNEL int kernel(size_t size, int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc(size);
    if (!t)
        return -1;
    for (int i = 0; i < n; i++)
        t[i] = a[i] * 3;
    for (int i = 0; i < n; i++)
        b[i] += t[i];
    free(t);
    return 0;
}

int main(void)
{
    LENGTHS(C[0] = kernel(40000, n, A, B));
    LENGTHS(C[0] = kernel(-4096, n, A, B));
    LENGTHS(C[0] = kernel((size_t)-1 / 2, n, A, B));
}
