// Time steps that resist skewing: an odd count with swapped buffers, one buffer passed twice,
// a border that wraps around, and a step that needs a sum over the whole of the last.
#include "support/grid.h"

KERNEL double *swapped(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        v[y * n + x] = 0.3 * (u[(y - 1) * n + x + 1] + u[y * n + x - 1] + u[(y + 1) * n + x]);
    double *old = u;
    u = v, v = old;
  }
  return u;
}

KERNEL void periodic(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int x = 0; x < n; x++) u[x] = u[(n - 2) * n + x], u[(n - 1) * n + x] = u[n + x];
    for (int y = 1; y < n - 1; y++)
      for (int x = 0; x < n; x++) v[y * n + x] = 0.5 * (u[(y - 1) * n + x] + u[(y + 1) * n + x]);
    for (int y = 1; y < n - 1; y++)
      for (int x = 0; x < n; x++) u[y * n + x] = v[y * n + x];
  }
}

KERNEL void recentred(int steps, int n, double *u) {
  double mean = 0;
  for (int t = 0; t < steps; t++) {
    double sum = 0;
    for (int y = 1; y < n; y++)
      for (int x = 0; x < n; x++) sum += u[y * n + x] = 0.5 * (u[y * n + x] + u[(y - 1) * n + x]) - mean;
    mean = sum / n / n;
  }
}

int main(void) {
  static const int sizes[] = {3, 4, 37, 1100}, counts[] = {0, 1, 2, 13};
  for (int s = 0; s < 4; s++) {
    int n = sizes[s];
    double *u = fenced(n * n), *v = fenced(n * n);
    for (int c = 0; c < 4; c++) {
      printf("%d\n", swapped(counts[c], n, u, v) == u), show(u, n * n), show(v, n * n);
      swapped(counts[c], n, v, v), show(v, n * n);
      periodic(counts[c], n, u, v), show(u, n * n);
      recentred(counts[c], n, u), show(u, n * n);
    }
  }
}
