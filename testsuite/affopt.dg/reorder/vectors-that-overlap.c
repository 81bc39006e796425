// Each tap adds to a vector that overlaps the last tap's in part.
// args: cost-model=unlimited tile-size=2
#include <stdio.h>

__attribute__((noipa)) void spread(long n, long taps, double *restrict out, const double *in,
                                   const double *weight)
{
    for (long i = 0; i < n; i++)
        for (long k = taps - 1; k >= 0; k--) // remark: optimized: affopt-reorder: .*in vectors
            out[i + k] += weight[k] * in[i];
}

int main(void)
{
    for (int taps = 0; taps < 9; taps++) {
        double out[32] = {0}, in[32], weight[32];
        for (int i = 0; i < 32; i++)
            in[i] = 1.0 / (i + 3), weight[i] = 0.37 * i;
        spread(13, taps, out, in, weight);
        for (int i = 0; i < 22; i++)
            printf("%a ", out[i]);
    }
}
