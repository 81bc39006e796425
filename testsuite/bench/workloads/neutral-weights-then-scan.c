// Resampling table of a particle filter: integer weights from a polynomial kernel, then their
// running sum. The first loop vectorises, the second is serial, and the data fits in L1.
#include "workload.h"

volatile int g_n = 1024, g_rounds = 210000;

static int weight(float d) {
  float q = d * d;
  return 4096 * (1 + q * (-0.5f + q * (0.125f + q * (-0.0208f + q * (0.0026f - q * 0.00026f)))));
}

__attribute__((noinline)) int cumulate(const float *x, int n, float centre, int *table) {
  int total = 0;
  for (int i = 0; i < n; i++) table[i] = weight(x[i] - centre);
  for (int i = 0; i < n; i++) table[i] = total += table[i];
  return total;
}

int main(void) {
  int n = g_n, rounds = g_rounds;
  float *x = malloc(n * sizeof *x);
  int *table = malloc(n * sizeof *table);
  if (!x || !table) return 1;
  for (int i = 0; i < n; i++) x[i] = rnd();
  uint64_t sum = 0;
  double t0 = now();
  for (int r = 0; r < rounds; r++) sum = sum * 31 + cumulate(x, n, (float)r / rounds, table);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(sum, table, n * sizeof *table));
  free(x), free(table);
  return 0;
}
