// A read is split by its sources, and an expression is computed where it is read in another order.
// flags: -lm
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noipa)) static void

KERNEL rotated(int n, int k, const long *a, long *b)
{
    long *t = malloc(n * sizeof *t);
    for (int i = 0; i < k; i++) // remark: forward: reads of
        t[i] = a[2 * (n - k + i)];
    for (int i = k; i < n; i++)
        t[i] = a[2 * (i - k)];
    for (int i = 0; i < n; i++)
        b[i] += t[i];
    free(t);
}

KERNEL transposed(int n, const long *a, long *b)
{
    long *t = malloc(sizeof *t * n * n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) // remark: computed where they are read
            t[i * n + j] = a[i] * 3 - a[j];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            b[i] ^= t[j * n + i] + j;
    free(t);
}

// The load of a[i] is outside the loop of the store.
KERNEL source_changes(int n, long *restrict a, const long *restrict c)
{
    long *t = malloc(sizeof *t * n * n);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) // no-remark: computed where they are read
            t[i * n + j] = a[i] * 3 - c[j];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i] ^= t[j * n + i] + j;
    free(t);
}

// The last error must stay the last.
KERNEL sets_errno(int n, const double *x, long *b)
{
    double *t = malloc(sizeof *t * n);
    for (int i = 0; i < n; i++) // no-remark: computed where they are read
        t[i] = log(x[i]);
    for (int i = 0; i < n; i++)
        b[i] += t[n - 1 - i] > 1;
    free(t);
}

static long a[200], b[200];
static double x[100];

static void show(void)
{
    unsigned long hash = errno;
    for (int i = 0; i < 200; i++)
        hash = hash * 31 + a[i] + 7 * b[i];
    printf("%lx\n", hash);
}

int main(void)
{
    for (int i = 0; i < 200; i++)
        a[i] = i * 37 % 101;
    for (int i = 0; i < 100; i++)
        x[i] = i == 99 ? -1 : i;
    for (int k = 0; k <= 100; k += 25) {
        rotated(100, k, a, b);
        rotated(100, k, a, a + 50);
        transposed(k, a, b);
        transposed(k, a, a + 1);
        source_changes(k, a, b);
        sets_errno(100, x, b);
        show();
    }
}
