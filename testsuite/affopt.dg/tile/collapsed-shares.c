// A thread's share of a collapsed nest starts and ends within rows. Loops that wrap their own
// counters take the same model, if they do it as OpenMP does.
// flags: -fopenmp
// levels: -O3
#include "support/grid.h"

#define DOT(i, j) \
  double s = 0; \
  for (int k = 0; k < n; k++) s += a[(i) * n + k] * b[k * n + (j)]; \
  c[(i) * n + (j)] += s

KERNEL int product(int threads, int n, double *c, const double *a, const double *b) {
  int last = 0;
#pragma omp parallel for collapse(2) num_threads(threads) lastprivate(last)
  for (int i = 1; i < n; i++)
    for (int j = 2; j < n; j++) {
      DOT(i, j); // remark: optimized: affopt-tile
      last = 1000 * i + j;
    }
  return last;
}

// The first column may lie before or past the row.
KERNEL int wraps(int count, int j, int m, int n, double *c, const double *a, const double *b) {
  for (int t = 0, i = 0;;) {
    DOT(i, j); // remark: optimized: affopt-tile
    if (++t >= count) return 1000 * i + j;
    if (++j >= m) j = 1, i++;
  }
}

// The flat counter as a subscript, and after the loop.
KERNEL int numbers(int t, int end, int j, int m, int n, double *c, const double *a, const double *b) {
  for (int i = 0;;) {
    double s = 0;
    for (int k = 0; k < n; k++) s += a[i * n + k] * b[k * n + j]; // remark: optimized: affopt-(reorder|tile)
    c[t] += s;
    if (++t >= end) return t;
    if (++j >= m) j = 1, i++;
  }
}

KERNEL void counts_wraps(int count, int m, int n, double *c, const double *a, const double *b, double *log) {
  for (int t = 0, i = 0, j = 0;;) {
    DOT(i, j); // no-remark: optimized: affopt-tile
    if (++t >= count) break;
    log[j] += 1;
    if (++j >= m) j = 0, i++;
  }
}

// Rows past the length that the model allows.
KERNEL void long_rows(int threads, int m, int n, double *c, const double *a) {
#pragma omp parallel for collapse(2) num_threads(threads)
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < m; j++)
      for (int k = 0; k < n; k++) c[i * m + j] = c[i * m + j] / 2 + a[k * m + j]; // remark: optimized: affopt-(reorder|tile)
}

int main(void) {
  for (int n = 9; n < 200; n += n) {
    double *a = fenced(n * n), *b = fenced(n * n), *c = fenced(n * n);
    for (int threads = 1; threads < 6; threads += 2) printf("%d\n", product(threads, n, c, a, b));
    int starts[] = {0, 1, n / 2, n - 4, n - 2};
    for (int i = 0; i < 5; i++) printf("%d\n", wraps((n - 4) * (n - 2) + i, starts[i], n - 3, n, c, a, b));
    for (int i = 0; i < 5; i++) printf("%d\n", numbers(i, (n - 4) * (n - 2), starts[i], n - 3, n, c, a, b));
    counts_wraps(n * (n - 1) + 1, n, n, c, a, b, b);
    show(c, n * n), show(b, n * n);
  }
  for (int m = 65535; m < 80000; m += 7001) {
    double *a = fenced(9 * m), *c = fenced(3 * m);
    long_rows(2, m, 9, c, a);
    show(c, 3 * m);
  }
}
