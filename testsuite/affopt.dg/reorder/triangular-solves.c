// Sums run side by side until they need each other. A solve from the far end needs them at once.
// outputs-only-on-gcc: 11
#include "support/grid.h"

KERNEL void forward(int n, const double *a, double *x) {
  for (int i = 0; i < n; i++) {
    double s = x[i];
    for (int k = 0; k < i; k++) s -= a[i * n + k] * x[k]; // remark: optimized: affopt-reorder: .*last terms
    x[i] = s / (n + a[i * n + i]);
  }
}

KERNEL void newest_first(int n, const double *a, double *x) {
  for (int i = 0; i < n; i++) {
    double s = x[i];
    for (int k = 0; k < i; k++) s -= a[i * n + k] * x[i - 1 - k]; // no-remark: optimized: affopt-reorder
    x[i] = s / (n + a[i * n + i]);
  }
}

KERNEL void factor(int n, double *a) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i * n + j] -= a[i * n + k] * a[k * n + j]; // remark: optimized: affopt-tile: .*clear of its diagonal
      a[i * n + j] /= n + a[j * n + j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++) a[i * n + j] -= a[i * n + k] * a[k * n + j];
  }
}

int main(void) {
  for (int n = 1; n < 300; n += 1 + n / 2) {
    double *a = fenced(n * n), *x = fenced(n);
    forward(n, a, x);
    newest_first(n, a, x);
    forward(n, a, a + n * (n / 2));
    factor(n, a);
    show(a, n * n), show(x, n);
  }
}
