// Conjugate gradients on a tridiagonal system with a million unknowns, written with BLAS-1 calls.
#include "workload.h"

volatile int g_n = 1000000, g_iters = 49;

static double dot(int n, const double *a, const double *b) {
  double s = 0;
  for (int i = 0; i < n; i++) s += a[i] * b[i];
  return s;
}

static void xpay(int n, const double *x, double a, double *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] + a * y[i];
}

#ifndef BY_HAND
static void axpy(int n, double a, const double *x, double *y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}

static void matvec(int n, const double *d, const double *p, double *q) {
  q[0] = d[0] * p[0] - p[1];
  for (int i = 1; i < n - 1; i++) q[i] = d[i] * p[i] - p[i - 1] - p[i + 1];
  q[n - 1] = d[n - 1] * p[n - 1] - p[n - 2];
}
#endif

__attribute__((noinline)) int cg(int n, const double *d, const double *b, double *x, int iters) {
  if (n < 2) return -1;
  double *r = malloc(n * sizeof *r), *p = malloc(n * sizeof *p), *q = malloc(n * sizeof *q);
  if (!r || !p || !q) {
    free(r), free(p), free(q);
    return -1;
  }
  memcpy(r, b, n * sizeof *r);
  memcpy(p, b, n * sizeof *p);
  memset(x, 0, n * sizeof *x);
  double rr = dot(n, r, r);
  int it;
  for (it = 0; it < iters && rr > 1e-20; it++) {
#ifdef BY_HAND
    double pq = 0, rr_new = 0;
    pq += p[0] * (q[0] = d[0] * p[0] - p[1]);
    for (int i = 1; i < n - 1; i++) pq += p[i] * (q[i] = d[i] * p[i] - p[i - 1] - p[i + 1]);
    pq += p[n - 1] * (q[n - 1] = d[n - 1] * p[n - 1] - p[n - 2]);
    double alpha = rr / pq;
    for (int i = 0; i < n; i++) {
      x[i] += alpha * p[i];
      r[i] += -alpha * q[i];
      rr_new += r[i] * r[i];
    }
#else
    matvec(n, d, p, q);
    double alpha = rr / dot(n, p, q);
    axpy(n, alpha, p, x);
    axpy(n, -alpha, q, r);
    double rr_new = dot(n, r, r);
#endif
    xpay(n, r, rr_new / rr, p);
    rr = rr_new;
  }
  free(r), free(p), free(q);
  return it;
}

int main(void) {
  int n = g_n;
  double *d = malloc(n * sizeof *d), *b = malloc(n * sizeof *b), *x = malloc(n * sizeof *x);
  if (!d || !b || !x) return 1;
  for (int i = 0; i < n; i++) d[i] = 2 + 1e-4 * rnd(), b[i] = rnd();
  double t0 = now();
  int it = cg(n, d, b, x, g_iters);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  if (it < 0) return 1;
  printf("%016llx\n", (unsigned long long)hash(it, x, n * sizeof *x));
  free(d), free(b), free(x);
  return 0;
}
