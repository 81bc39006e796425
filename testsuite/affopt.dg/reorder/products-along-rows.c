// Dot products that run side by side multiply along their rows, and add in order. A row that the
// loop itself changes cannot be loaded ahead.
// args: tile-size=2
// want: reorder
// levels: -O2
// asm: unpckhps
#include <stdio.h>

enum { MOST = 70 };

#define DOTS(name, real)                                                                           \
    __attribute__((noipa)) void name(long n, long m, real *y, const real *a, const real *x)        \
    {                                                                                              \
        for (long i = 0; i < n; i++) {                                                             \
            real sum = y[i];                                                                       \
            for (long k = 0; k < m; k++)                                                           \
                sum += (a[i * m + k] - 3) * x[k];                                                  \
            y[i] = sum;                                                                            \
        }                                                                                          \
    }
DOTS(float_dots, float)
DOTS(double_dots, double)

__attribute__((noipa)) void feed_forward(long n, long m, float *a, const float *x)
{
    for (long i = 0; i < n; i++)
        for (long k = 0; k < m - 2; k++)
            a[i * m + k + 2] = a[i * m + k] * x[k] / (1 + a[i * m + k + 1]);
}

int main(void)
{
    static float a[MOST * MOST], x[MOST], y[MOST];
    static double b[MOST * MOST], z[MOST], w[MOST];
    for (int i = 0; i < MOST * MOST; i++)
        b[i] = a[i] = z[i % MOST] = x[i % MOST] = 1.0f / (1 + i % 13);
    for (long n = 1; n < MOST; n += 17)
        for (long m = 1; m < MOST; m++) {
            float_dots(n, m, y, a, x);
            double_dots(n, m, w, b, z);
        }
    feed_forward(20, 13, a, x);
    for (int i = 0; i < MOST; i++)
        printf("%a %a %a\n", y[i], w[i], a[3 * i]);
}
