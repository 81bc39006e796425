// Only the pair that gains is copied, not the time loop with its matrix product.
// no-remark: optimized: affopt-stride
#include <stdio.h>

__attribute__((noipa)) void iterate(int steps, int n, const double *a, double *restrict x,
                                    double *restrict y, double *restrict z)
{
    for (int t = 0; t < steps; t++) {
        for (int i = 0; i < n; i++) {
            double sum = 0;
            for (int j = 0; j < n; j++)
                sum += a[i * n + j] * x[j];
            y[i] = sum;
        }
        for (int i = 0; i < n; i++)
            z[i] += y[i];
        for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
            x[i] = z[i] - y[i] / 2;
    }
}

int main(void)
{
    static double a[50 * 50], x[50], y[50], z[50];
    for (int i = 0; i < 50; i++)
        a[i * 51] = x[i] = 1 + i / 64.;
    iterate(5, 50, a, x, y, z);
    printf("%g %g\n", x[49], z[7]);
}
