// Two sweeps that swap their arrays share rows, but each keeps an innermost loop of its own.
// levels: -O3
#include "../support/arena.h"

KERNEL void kernel(long n, unsigned u[n][n], unsigned v[n][n])
{
    for (long j = 1; j < n - 1; j++)
        for (long i = 1; i < n - 1; i++) // remark: loop vectorized
            v[j][i] = u[j][i - 1] + u[j][i + 1] + u[j - 1][i] + u[j + 1][i];
    for (long j = 1; j < n - 1; j++) // remark: optimized: affopt-fuse
        for (long i = 1; i < n - 1; i++) // remark: loop vectorized
            u[j][i] = v[j][i - 1] + v[j][i + 1] + v[j - 1][i] + v[j + 1][i];
}

int main(void)
{
    WITH_SIZES(kernel(n, (void *)A, (void *)B), 0, 2, 3, 4, 37, 199);
}
