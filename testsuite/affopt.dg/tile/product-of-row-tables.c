// Rows in any order are tiled. Rows that repeat, overlap, or belong to an operand too take the fallback.
#include "support/grid.h"

KERNEL void accumulate(int n, double **c, double **a, double **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) // remark: optimized: affopt-tile
        c[i][j] += a[i][k] * b[k][j] / 128;
}

int main(void) {
  enum { N = 70, SIZE = 3 * N * N };
  for (int t = 0; t < 12; t++) {
    double *pool = fenced(SIZE), **a = (double **)fenced(N), **b = (double **)fenced(N), **c = (double **)fenced(N);
    for (int i = 0; i < N; i++) {
      int row = t & 1 ? (i + N / 2) % N : i;
      a[i] = pool + 3 * row * N, b[i] = a[i] + N, c[i] = b[i] + N;
    }
    switch (t / 2) {
    case 1: c[9] = c[8]; break;
    case 2: c[N - 1] = c[N - 2] + N - 1, a[N - 1] = a[0], b[N - 1] = b[0]; break;
    case 3: b[N - 1] = c[1]; break;
    case 4: a[3] = c[2] + N - 1; break;
    case 5: c[N / 2 - 1] = c[N / 2]; break;
    }
    accumulate(N, c, a, b);
    show(pool, SIZE);
  }
}
