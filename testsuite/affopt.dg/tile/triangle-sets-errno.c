// The pivot passes from the diagonal block to the tiles below it, and its square root may set errno.
// From GCC 14 on, the first column's way has a copy of the exit test, so the loop has two exits.
// flags: -lm
// levels: -O3
// outputs-only-on-gcc: 14 15 16
#include "support/grid.h"
#include <errno.h>

KERNEL void cholesky(int n, double *a) {
  for (int j = 0; j < n; j++) {
    double pivot = n + a[j * n + j];
    for (int k = 0; k < j; k++) pivot -= a[j * n + k] * a[j * n + k];
    pivot = __builtin_sqrt(pivot);
    for (int i = j + 1; i < n; i++) {
      double s = 0;
      for (int k = 0; k < j; k++) s += a[i * n + k] * a[j * n + k]; // remark: optimized: affopt-tile: .*clear of its diagonal
      a[i * n + j] = (a[i * n + j] - s) / pivot;
    }
  }
}

int main(void) {
  for (int n = 1; n < 300; n += 1 + n / 2) {
    double *a = fenced(n * n);
    if (n % 2) a[n * n - 1] = -4.0 * n;
    errno = 0;
    cholesky(n, a);
    printf("%d\n", errno);
    show(a, n * n - 1);
  }
}
