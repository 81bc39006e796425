// The two products of a BiCG iteration, q = A p and s = A^T r, on one dense row-major matrix.
#include "workload.h"

volatile int g_m = 3000, g_n = 2500, g_iters = 23;

static void gemv(int m, int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < m; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += a[i * n + j] * x[j];
    y[i] = sum;
  }
}

static void gemv_t(int m, int n, const double *a, const double *x, double *y) {
  for (int j = 0; j < n; j++) y[j] = 0;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) y[j] += a[i * n + j] * x[i];
}

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) void products(int m, int n, const double *a, const double *p,
                                        const double *r, double *q, double *s) {
#ifdef BY_HAND
  size_t mb = m * sizeof *a, nb = n * sizeof *a, ab = m * nb;
  if (m > 0 && n > 0 && apart(q, mb, a, ab) && apart(q, mb, r, mb) && apart(q, mb, s, nb) &&
      apart(s, nb, a, ab) && apart(s, nb, p, nb) && apart(s, nb, r, mb)) {
    for (int j = 0; j < n; j++) s[j] = 0;
    for (int i = 0; i < m; i++) {
      double sum = 0, ri = r[i];
#pragma GCC ivdep
      for (int j = 0; j < n; j++) {
        double aij = a[i * n + j];
        sum += aij * p[j];
        s[j] += aij * ri;
      }
      q[i] = sum;
    }
    return;
  }
#endif
  gemv(m, n, a, p, q);
  gemv_t(m, n, a, r, s);
}

int main(void) {
  int m = g_m, n = g_n, iters = g_iters;
  double *a = malloc((size_t)m * n * sizeof *a);
  double *p = malloc(n * sizeof *p), *s = malloc(n * sizeof *s);
  double *r = malloc(m * sizeof *r), *q = malloc(m * sizeof *q);
  if (!a || !p || !s || !r || !q) return 1;
  for (int i = 0; i < m * n; i++) a[i] = (rnd() - 0.5) / 30;
  for (int j = 0; j < n; j++) p[j] = rnd();
  for (int i = 0; i < m; i++) r[i] = rnd();
  double t0 = now();
  for (int k = 0; k < iters; k++) {
    if (k % 2) products(m, n, a, s, q, r, p);
    else products(m, n, a, p, r, q, s);
  }
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  uint64_t sum = hash(hash(0, p, n * sizeof *p), s, n * sizeof *s);
  printf("%016llx\n", (unsigned long long)hash(hash(sum, q, m * sizeof *q), r, m * sizeof *r));
  free(a), free(p), free(s), free(r), free(q);
  return 0;
}
