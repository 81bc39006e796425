// Dot products run in tiles where they lie clear of the diagonal, unless one needs a later result.
// outputs-only-on-gcc: 11
// levels: -O3
#include "support/grid.h"

KERNEL void crout(int n, double *a) {
  for (int j = 0; j < n; j++) {
    for (int i = 0; i <= j; i++) {
      double s = a[i * n + j];
      for (int k = 0; k < i; k++) s -= a[i * n + k] * a[k * n + j]; // remark: optimized: affopt-tile: .*clear of its diagonal
      a[i * n + j] = s / n;
    }
    for (int i = j + 1; i < n; i++) {
      double s = a[i * n + j];
      for (int k = 0; k < j; k++) s -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = s / (n + a[j * n + j]);
    }
  }
}

// Each diagonal block needs the last row's result of the column before.
KERNEL void reads_last_row(int n, double *a) {
  for (int j = 1; j < n; j++)
    for (int i = j; i < n; i++) {
      double s = 0;
      for (int k = 0; k < j; k++) s += a[i * n + k] * a[(n - 1) * n + k]; // no-remark: optimized: affopt-tile
      a[i * n + j] = (a[i * n + j] - s) / n;
    }
}

int main(void) {
  for (int n = 1; n < 300; n += 1 + n / 2) {
    double *a = fenced(n * n);
    crout(n, a);
    reads_last_row(n, a);
    show(a, n * n);
  }
}
