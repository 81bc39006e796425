// GCC would pack the conversions of a tile's lanes into one, above their branches.
// At -O3, and in GCC 15, it runs them early in the original loops too.
// levels: -O2
// flags: -lm
#include <fenv.h>
#include <stdio.h>

enum {
    N = 120
};

__attribute__((noipa)) static void count(int n, int *a, const float *x, const int *wanted)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int sum = 0;
            for (int k = 0; k < n; k++) { // remark: optimized: affopt-(tile|reorder)
                float v = x[i * n + k];
                sum += wanted[j * n + k] ? (int)v : 1;
            }
            a[i * n + j] = sum;
        }
}

int main(void)
{
    static int wanted[N * N], sums[N * N];
    static float x[N * N];
    for (int i = 0; i < N * N; i++)
        x[i] = 1e30F;
    feclearexcept(FE_ALL_EXCEPT);
    count(N, sums, x, wanted);
#ifdef __AFFOPT__
    if (fetestexcept(FE_INVALID))
        return 1;
#endif
    printf("%d\n", sums[N]);
}
