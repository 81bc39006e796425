// C = alpha A + beta B^T on dense row-major matrices, by way of a transposed copy of B.
#include "workload.h"

volatile int g_m = 700, g_n = 900, g_rounds = 240;

static double *transposed(int rows, int cols, const double *a) {
  double *t = malloc((size_t)rows * cols * sizeof *t);
  if (!t) return NULL;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < cols; j++) t[j * rows + i] = a[i * cols + j];
  return t;
}

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) int add_transposed(int m, int n, double alpha, const double *a,
                                             double beta, const double *b, double *c) {
  if (m <= 0 || n <= 0) return 0;
#ifdef BY_HAND
  size_t bytes = (size_t)m * n * sizeof *c;
  if (apart(b, bytes, c, bytes)) {
    for (int i = 0; i < m; i++)
      for (int j = 0; j < n; j++) c[i * n + j] = alpha * a[i * n + j] + beta * b[j * m + i];
    return 0;
  }
#endif
  double *bt = transposed(n, m, b);
  if (!bt) return -1;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) c[i * n + j] = alpha * a[i * n + j] + beta * bt[i * n + j];
  free(bt);
  return 0;
}

int main(void) {
  int m = g_m, n = g_n, rounds = g_rounds;
  size_t bytes = (size_t)m * n * sizeof(double);
  double *a = malloc(bytes), *b = malloc(bytes), *c = malloc(bytes);
  if (!a || !b || !c) return 1;
  for (int i = 0; i < m * n; i++) a[i] = c[i] = rnd(), b[i] = rnd();
  double t0 = now();
  for (int k = 0; k < rounds; k++)
    if (add_transposed(m, n, 0.999, k % 2 ? c : a, 0.001, b, k % 2 ? a : c)) return 1;
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(hash(0, a, bytes), c, bytes));
  free(a), free(b), free(c);
  return 0;
}
