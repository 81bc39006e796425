// Unroll-and-jam stores each sum twice in a row. GCC deletes the first store without a guard.
// levels: -O3
// no-remark: optimized: affopt-forward
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) int filter(int frames, int channels, int taps, const float *in,
                                  const double *weights, float *out)
{
    for (int i = 0; i + taps <= frames; i++) {
        double *sums = malloc(channels * sizeof *sums);
        if (!sums)
            return 1;
        for (int c = 0; c < channels; c++)
            sums[c] = weights[0] * in[i * channels + c];
        for (int k = 1; k < taps; k++)
            for (int c = 0; c < channels; c++)
                sums[c] += weights[k] * (in + (i + k) * channels)[c];
        for (int c = 0; c < channels; c++)
            out[i * channels + c] = (float)sums[c];
        free(sums);
    }
    return 0;
}

int main(void)
{
    static float in[40 * 30], out[40 * 30];
    static const double weights[] = {1, 2, 3, 4, 3, 2, 1};
    for (int i = 0; i < 40 * 30; i++)
        in[i] = (float)(i % 17);
    if (filter(40, 30, 7, in, weights, out))
        return 1;
    printf("%g %g\n", out[0], out[999]);
}
