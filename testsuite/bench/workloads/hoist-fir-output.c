// A fixed-point FIR filter that sums each output sample where it lies, in memory.
#include "workload.h"

volatile int g_samples = 20000, g_taps = 96, g_blocks = 220;

__attribute__((noinline)) void filter(int n, int taps, const int *x, const int *h, int *y) {
  for (int i = 0; i < n; i++) {
#ifdef BY_HAND
    int sum = 0;
    for (int k = 0; k < taps; k++) sum += h[k] * x[i + k];
    y[i] = sum;
#else
    y[i] = 0;
    for (int k = 0; k < taps; k++) y[i] += h[k] * x[i + k];
#endif
  }
}

int main(void) {
  int n = g_samples, taps = g_taps, blocks = g_blocks;
  int *x = malloc((n + taps + blocks) * sizeof *x), *h = malloc(taps * sizeof *h);
  int *y = calloc(n, sizeof *y);
  if (!x || !h || !y) abort();
  for (int i = 0; i < n + taps + blocks; i++) x[i] = 4000 * rnd() - 2000;
  for (int k = 0; k < taps; k++) h[k] = 500 * rnd() - 250;
  double t0 = now();
  for (int b = 0; b < blocks; b++) filter(n, taps, x + b, h, y);
  print_seconds_since(t0);
  print_checksum(0, y, n * sizeof *y);
  free(x), free(h), free(y);
}
