// Times the textbook matrix product beside the machine's peak for separate multiplies and adds.
#define _POSIX_C_SOURCE 200809L
#include "workloads/workload.h"

// With a constant for each kind, the chains fill x86's 16 vector registers.
enum {
    CHAINS = 7,
    STEPS = 10000000,
    SIDE = 600,
    TURNS = 15
};

typedef double widest_vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

static volatile widest_vector sink;

KERNEL static void run_chains(double factor, double term)
{
    widest_vector products[CHAINS];
    widest_vector sums[CHAINS];
#pragma GCC unroll CHAINS
    for (int i = 0; i < CHAINS; i++) {
        products[i] = sink + 1;
        sums[i] = sink;
    }
    for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll CHAINS
        for (int i = 0; i < CHAINS; i++) {
            products[i] *= factor;
            sums[i] += term;
        }
    }
#pragma GCC unroll CHAINS
    for (int i = 0; i < CHAINS; i++)
        sink = products[i] + sums[i];
}

KERNEL static void multiply(int n, const double *a, const double *b, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

static double faster(double rate, double operations, double start)
{
    double latest = operations / (now() - start);
    return latest > rate ? latest : rate;
}

int main(void)
{
    size_t elements = (size_t)SIDE * SIDE;
    size_t lanes = sizeof(widest_vector) / sizeof(double);
    double *a = doubles(elements);
    double *b = doubles(elements);
    double *c = doubles(elements);
    double peak = 0;
    double product = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        double start = now();
        run_chains(1, 1);
        peak = faster(peak, 2.0 * CHAINS * STEPS * (double)lanes, start);
        start = now();
        multiply(SIDE, a, b, c);
        product = faster(product, 2.0 * SIDE * SIDE * SIDE, start);
    }
    printf("%zu lanes: peak %.1f GFLOP/s, product %.1f GFLOP/s, share %.0f%%\n", lanes, peak / 1e9,
           product / 1e9, 100 * product / peak);
    free(a);
    free(b);
    free(c);
}
