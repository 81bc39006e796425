// The table of row pointers changes: before the nest, after GCC has loaded a row, or by a store in it.
#include "support/grid.h"

#include <string.h>

KERNEL void reflect(int m, int n, double **q, double *other) {
  double *pivot = q[0];
  if (other) memcpy(q, &other, sizeof other);
  for (int j = 1; j < n; j++) {
    double s = 0;
    for (int i = 0; i < m; i++) s += q[i][0] * q[i][j]; // remark: optimized: affopt-reorder
    s = -s / (m + pivot[j]);
    for (int i = 0; i < m; i++) q[i][j] += s * q[i][0];
  }
}

KERNEL void column_sums(int m, int n, long **rows, unsigned char *sums) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) sums[j] += rows[i][j]; // remark: optimized: affopt-reorder
}

int main(void) {
  enum { N = 90 };
  for (int t = 0; t < 3; t++) {
    double *pool = fenced(N * N + N), **q = (double **)fenced(N);
    for (int i = 0; i < N; i++) q[i] = pool + i * N;
    reflect(N, N, q, t == 0 ? NULL : t == 1 ? pool + N * N : q[1]);
    show(pool, N * N + N);
  }
  for (int t = 0; t < 2; t++) {
    // The first sum is the lowest byte of the last row's pointer, and moves that row on by an element.
    static long __attribute__((aligned(256))) data[N][128];
    long **rows = (long **)fenced(2 * N);
    unsigned char *sums = (unsigned char *)(rows + N - t);
    memset(rows, 0, 2 * N * sizeof(double));
    for (int i = 0; i < N; i++) {
      rows[i] = data[i];
      for (int j = 9; j < 128; j++) data[i][j] = i + j;
    }
    data[N - 1][0] = 8;
    column_sums(N, N, rows, sums);
    for (int j = 8; j < N; j++) printf("%d ", sums[j]);
  }
}
