// The temporary looks local to an iteration, but each round reads what the last one left.
#include "../support/arena.h"

KERNEL void kernel(int n, unsigned *a)
{
    unsigned *t = malloc((n + 1) * sizeof *t);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < n; i++)
            t[i] = round > 0 ? t[i] + a[i] : a[i] * 3;
        for (int i = 0; i < n; i++)
            a[i] ^= t[i];
    }
    free(t);
}

int main(void)
{
    LENGTHS(kernel(n, A));
}
