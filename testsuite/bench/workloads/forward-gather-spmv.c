// Power iteration with a CSR matrix; each row gathers its x entries and then calls a dense dot.
#include "workload.h"

volatile int g_rows = 20000, g_per_row = 27, g_iters = 580;

struct csr { int rows, widest, *start, *col; double *val; };

#ifndef BY_HAND
static void gather(int n, const int *index, const double *from, double *to) {
  for (int i = 0; i < n; i++) to[i] = from[index[i]];
}

static double dot(int n, const double *a, const double *b) {
  double s = 0;
  for (int i = 0; i < n; i++) s += a[i] * b[i];
  return s;
}
#endif

__attribute__((noinline)) int spmv(const struct csr *a, const double *x, double *y) {
#ifdef BY_HAND
  for (int r = 0; r < a->rows; r++) {
    int first = a->start[r], n = a->start[r + 1] - first;
    double s = 0;
    for (int i = 0; i < n; i++) s += a->val[first + i] * x[a->col[first + i]];
    y[r] = s;
  }
#else
  double *packed = malloc(a->widest * sizeof *packed);
  if (!packed) return -1;
  for (int r = 0; r < a->rows; r++) {
    int first = a->start[r], n = a->start[r + 1] - first;
    gather(n, a->col + first, x, packed);
    y[r] = dot(n, a->val + first, packed);
  }
  free(packed);
#endif
  return 0;
}

int main(void) {
  int n = g_rows, per = g_per_row, iters = g_iters, nnz = 0;
  struct csr a = {n, per, malloc((n + 1) * sizeof(int)), malloc(n * per * sizeof(int)),
                  malloc(n * per * sizeof(double))};
  double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
  if (!a.start || !a.col || !a.val || !x || !y) return 1;
  for (int r = 0; r < n; r++) {
    int count = r % 30 ? per : 2 * per / 3;
    a.start[r] = nnz;
    for (int k = 0; k < count; k++, nnz++) {
      a.col[nnz] = (r + (int)(2000 * rnd())) % n;
      a.val[nnz] = 2 * rnd() / count;
    }
    x[r] = y[r] = rnd();
  }
  a.start[n] = nnz;
  double t0 = now();
  for (int k = 0; k < iters; k++)
    if (spmv(&a, k % 2 ? y : x, k % 2 ? x : y)) return 1;
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(hash(0, x, n * sizeof *x), y, n * sizeof *y));
  free(a.start), free(a.col), free(a.val), free(x), free(y);
  return 0;
}
