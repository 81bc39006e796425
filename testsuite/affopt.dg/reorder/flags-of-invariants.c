// In the new order, each operation in an arm is the same for many iterations. None may run early.
// flags: -lm
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum {
    N = 120
};

static int wanted[N * N], integers[N * N];
static double x[N], reals[N * N];

__attribute__((noipa)) static void convert(int n, int *a, const double *x, const int *wanted)
{
    for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++) { // remark: optimized: affopt-reorder
            double v = x[k];
            a[k * n + j] = wanted[k * n + j] ? (int)v * 5 + 1 : 1;
        }
}

__attribute__((noipa)) static void round_down(int n, double *a, const double *x, const int *wanted)
{
    for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++) { // remark: optimized: affopt-reorder
            double v = x[k];
            a[k * n + j] = wanted[k * n + j] ? floor(v) : 1;
        }
}

static void show_flags(void)
{
    printf("%d\n", fetestexcept(FE_ALL_EXCEPT));
    feclearexcept(FE_ALL_EXCEPT);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        x[i] = i % 2 ? 1.5 : 1e300;
    feclearexcept(FE_ALL_EXCEPT);
    convert(N, integers, x, wanted);
#ifdef __aarch64__
    // There plain GCC vectorises the original loop, and converts early itself.
    feclearexcept(FE_ALL_EXCEPT);
#endif
    show_flags();
    round_down(N, reals, x, wanted);
    show_flags();
}
