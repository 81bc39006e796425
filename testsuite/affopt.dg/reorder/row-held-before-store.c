// A row's pointer is loaded, and its entry then changes before the nest walks the table.
#include "support/grid.h"

KERNEL void subtract_old_row(int m, int n, double **q, double **changed, double *other) {
  double *old = q[0];
  *changed = other;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < m; i++) q[i][j + 1] -= 0.25 * old[0]; // remark: optimized: affopt-reorder
}

int main(void) {
  enum { N = 200 };
  for (int changes = 0; changes < 2; changes++) {
    double *pool = fenced(N * N + N), **q = (double **)fenced(N + 1);
    for (int i = 0; i < N; i++) q[i] = pool + (i + 1) * N;
    subtract_old_row(N, N - 1, q, changes ? q : q + N, pool);
    show(pool, N * N + N);
  }
}
