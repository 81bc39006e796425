// The guard loads no entry of a table that the program leaves alone, and sees rows that overlap.
#include "support/grid.h"

KERNEL void relax(double **plate, int rows, int cols) {
  for (int y = 1; y < rows - 1; y++)
    for (int x = 1; x < cols - 1; x++) // remark: optimized: affopt-reorder
      plate[y][x] = 0.3 * (plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1]) - 0.2 * plate[y][x];
}

KERNEL void lower_columns(int n, double **a, double *sums) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < j; i++) sums[j] += a[i][j]; // remark: optimized: affopt-reorder
}

int main(void) {
  enum { N = 120 };
  for (int t = 0; t < 4; t++) {
    double *pool = fenced(N * N), **rows = (double **)fenced(N), *sums = fenced(N + 1);
    for (int i = 0; i < N; i++) rows[i] = pool + i * N;
    if (t == 1) rows[6] = rows[5] + 2;
    if (t == 2) rows[7] = rows[5] + N / 2;
    relax(rows, N, t == 3 ? 2 : N);
    rows[N - 1] = rows[0];
    lower_columns(N + 1, rows, sums);
    show(pool, N * N);
    show(sums, N + 1);
  }
}
