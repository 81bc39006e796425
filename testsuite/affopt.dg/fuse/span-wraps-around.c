// Only the first element is read, so any step is valid. Here the span's length in bytes would wrap
// to just below zero, and the guard must not take the arrays to be apart.
// args: cost-model=unlimited
// want: fuse
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) void two_passes(long n, long step, const char *restrict used,
                                       const double *in, double *middle, double *out)
{
    for (long i = 0; i < n; i++)
        middle[i] = i + 1;
    for (long i = 0; i < n; i++)
        out[i] = used[i] ? middle[i] + in[i * step] : middle[i];
}

int main(void)
{
    long n = 3000000, step = (long)((1ULL << 61) / (n - 1));
    char *used = calloc(n, 1);
    double *data = calloc(2 * n, sizeof *data);
    if (!used || !data)
        return 1;
    used[0] = 1;
    two_passes(n, step, used, data + n + 2000, data + n, data);
    printf("%g\n", data[0]);
    free(used), free(data);
}
