// Normalises a signal and smooths it with seven taps. Computing each value where it is read would
// take seven divisions for one, and fusing naively would stop both loops from vectorising.
#include "workload.h"

volatile int g_samples = 1500, g_rounds = 90000;

__attribute__((noinline)) void smooth(int n, const float *x, const float *gain, float *y) {
  float *t = malloc(n * sizeof *t);
  if (!t) abort();
  for (int i = 0; i < n; i++) t[i] = x[i] / (1 + gain[i] * gain[i]);
  for (int i = 3; i < n - 3; i++)
    y[i] = t[i - 3] + t[i + 3] + 2 * (t[i - 2] + t[i + 2]) + 3 * (t[i - 1] + t[i + 1]) + 4 * t[i];
  free(t);
}

int main(void) {
  int n = g_samples, rounds = g_rounds;
  float *data = malloc(3 * n * sizeof *data);
  if (!data) return 1;
  for (int i = 0; i < 3 * n; i++) data[i] = rnd();
  double t0 = now();
  for (int r = 0; r < rounds; r++) smooth(n, data, data + n, data + 2 * n);
  print_seconds_since(t0);
  print_checksum(0, data, 3 * n * sizeof *data);
  free(data);
}
