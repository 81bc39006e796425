/* The example of README.md; `make demo` times it with and without the plugin. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((noinline)) double distance(int n, const double *a, const double *b)
{
    double *d = malloc(n * sizeof *d), sum = 0;
    if (!d)
        abort();
    for (int i = 0; i < n; i++)
        d[i] = a[i] - b[i];
    for (int i = 0; i < n; i++)
        sum += d[i] * d[i];
    free(d);
    return sqrt(sum);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 2000000;
    double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), total = 0;
    if (n < 1 || !a || !b)
        abort();
    for (int i = 0; i < n; i++) {
        a[i] = i % 7;
        b[i] = i % 11;
    }
    clock_t start = clock();
    for (int round = 0; round < 100; round++) {
        a[0] = round;
        total += distance(n, a, b);
    }
    fprintf(stderr, "%.3f\n", (double)(clock() - start) / CLOCKS_PER_SEC);
    printf("%.17g\n", total);
    free(a);
    free(b);
    return 0;
}
