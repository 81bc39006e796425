// isless and isfinite raise no flag for a NaN, and nor does a comparison that a NaN never reaches.
// In vectors they would.
// args: tile-size=2
// flags: -lm
// levels: -O2
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum {
    N = 19,
    M = 37
};

#define RUNNING_CHOICE(name, condition)                                                            \
    __attribute__((noipa)) static void name(int n, int m, const float *a, float *chosen)           \
    {                                                                                              \
        for (int j = 0; j < m; j++) {                                                              \
            float best = 0;                                                                        \
            for (int i = 0; i < n; i++) {                                                          \
                float v = a[i * m + j];                                                            \
                chosen[i * m + j] = best = (condition) ? v : best;                                 \
            }                                                                                      \
        }                                                                                          \
    }

RUNNING_CHOICE(quietly_greater, isless(best, v)) // remark: optimized: affopt-reorder
RUNNING_CHOICE(last_finite, isfinite(v))         // remark: optimized: affopt-reorder
RUNNING_CHOICE(tested_first, v == v && v > best) // remark: optimized: affopt-reorder
RUNNING_CHOICE(last_number, !isnan(v))           // remark: optimized: affopt-reorder

int main(void)
{
    void (*const kernels[])(int, int, const float *, float *) = {quietly_greater, last_finite,
                                                                 tested_first, last_number};
    static float a[N * M], chosen[N * M];
    for (int i = 0; i < N * M; i++)
        a[i] = i % 5 ? (float)(i * 7 % 101) : NAN;
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        feclearexcept(FE_INVALID);
        kernels[k](N, M, a, chosen);
        printf("invalid: %d\n", fetestexcept(FE_INVALID));
        for (int j = 0; j < M; j++)
            printf("%g\n", chosen[(N - 1) * M + j]);
    }
}
