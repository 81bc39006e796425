// Matrix product through a packed transposed copy of B, which every row of A reads again.
#include "workload.h"

volatile int g_n = 512, g_rounds = 2;

__attribute__((noinline)) int matmul(int n, const double *a, const double *b, double *c) {
  size_t bytes = (size_t)n * n * sizeof(double);
  double *bt = malloc(bytes);
  if (!bt) return -1;
  for (int k = 0; k < n; k++)
    for (int j = 0; j < n; j++) bt[j * n + k] = b[k * n + j];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double s = 0;
      for (int k = 0; k < n; k++) s += a[i * n + k] * bt[j * n + k];
      c[i * n + j] = s;
    }
  free(bt);
  return 0;
}

int main(void) {
  int n = g_n, rounds = g_rounds;
  size_t bytes = (size_t)n * n * sizeof(double);
  double *a = malloc(bytes), *b = malloc(bytes), *c = malloc(bytes);
  if (!a || !b || !c) return 1;
  for (int i = 0; i < n * n; i++) a[i] = c[i] = rnd(), b[i] = (rnd() - 0.5) / 6;
  double t0 = now();
  for (int r = 0; r < rounds; r++)
    if (matmul(n, r % 2 ? c : a, b, r % 2 ? a : c)) return 1;
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(hash(0, a, bytes), c, bytes));
  free(a), free(b), free(c);
  return 0;
}
