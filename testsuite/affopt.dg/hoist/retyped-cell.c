// Heap memory takes the type of its last store, so types must not tell these accesses apart.
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 300
};

// One store takes the place of both, and the load after the loop must see it.
__attribute__((noipa)) static long long cell(int n, void *held, void *same, long *a, long long *b)
{
    *(long long *)held = -1;
    if (n < 1)
        return 0;
    for (int i = 0; i < n; i++) { // remark: optimized: affopt-hoist
        *(long *)held = a[i];
        a[i + 1] += 3;
        a[i] = *(long *)held + 1;
        *(long long *)held = i;
        b[i + 1] += 3;
        b[i] = *(long long *)held + 1;
    }
    long long last = *(long long *)same;
    *(long *)held = 0;
    return last;
}

// After an interchange, the next iteration stores where this one loads.
__attribute__((noipa)) static void reuse(int n, int m, void *cells, float *out)
{
    for (int j = 0; j < m; j++)
        for (int k = 0; k < n; k++) {
            ((int *)cells)[k * (m + 1) + j] = j;
            out[k * m + j] = ((float *)cells)[k * (m + 1) + j + 1];
        }
}

int main(void)
{
    void *held = malloc(sizeof(long long));
    long long *b = calloc(N + 1, sizeof *b);
    printf("%lld\n", cell(N, held, held, calloc(N + 1, sizeof(long)), b));

    float *cells = malloc(sizeof *cells * N * (N + 1)), *out = malloc(sizeof *out * N * N), sum = 0;
    for (int i = 0; i < N * (N + 1); i++)
        cells[i] = 1.5F;
    reuse(N, N, cells, out);
    for (int i = 0; i < N * N; i++)
        sum += out[i];
    printf("%g\n", sum);
}
