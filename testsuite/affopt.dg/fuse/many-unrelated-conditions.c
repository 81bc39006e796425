// Past the first few, affine conditions count as data: the loops still fuse, in bounded time.
// args: cost-model=unlimited
// want: fuse
// no-remark: would take too long
#include <stdio.h>

#define STEP(k) if (i != p[k] && i < n - k) a[i] += k; else sum += i;

__attribute__((noipa)) double mark(int n, double *a, const double *b, const int *p)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        a[i] = b[i] * 2;
    for (int i = 0; i < n; i++) {
        STEP(0) STEP(1) STEP(2) STEP(3) STEP(4)
    }
    return sum;
}

int main(void)
{
    static double a[100], b[100];
    for (int n = 0; n <= 100; n += 5) {
        const int p[] = {n / 2, 0, n - 1, n / 2, 7};
        double total = mark(n, a, b, p);
        for (int i = 0; i < n; i++)
            total += a[i] * i;
        printf("%g\n", total);
    }
}
