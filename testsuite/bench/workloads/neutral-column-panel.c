// Correlates each column of a wide matrix with many probes. The column is copied once and then
// read again and again; reading it in place would miss the cache on every element.
#include "workload.h"

volatile int g_rows = 1024, g_cols = 1024, g_probes = 600;

__attribute__((noinline)) void correlate(int rows, int cols, int probes, const int16_t *a,
                                         const int16_t *probe, int *score) {
  int16_t *column = malloc(rows * sizeof *column);
  if (!column) abort();
  for (int c = 0; c < cols; c++) {
    for (int r = 0; r < rows; r++) column[r] = a[r * cols + c];
    for (int p = 0; p < probes; p++) {
      int sum = 0;
      for (int r = 0; r < rows; r++) sum += column[r] * probe[p + r];
      score[c * probes + p] = sum;
    }
  }
  free(column);
}

int main(void) {
  int rows = g_rows, cols = g_cols, probes = g_probes;
  int16_t *a = malloc(rows * cols * sizeof *a), *probe = malloc((rows + probes) * sizeof *probe);
  int *score = calloc(cols * probes, sizeof *score);
  if (!a || !probe || !score) abort();
  for (int i = 0; i < rows * cols; i++) a[i] = 1000 * rnd();
  for (int i = 0; i < rows + probes; i++) probe[i] = 1000 * rnd();
  double t0 = now();
  correlate(rows, cols, probes, a, probe, score);
  print_seconds_since(t0);
  print_checksum(0, score, cols * probes * sizeof *score);
  free(a), free(probe), free(score);
}
