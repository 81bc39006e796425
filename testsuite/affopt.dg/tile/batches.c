// Two loops that only number the rows of a batch are tiled as one, however short the inner is.
// levels: -O3
#include "support/grid.h"

#define LAYER(row, taken) \
  for (int b = 0; b < batches; b++) \
    for (int t = 0; t < length; t++) \
      if (taken) \
        for (int u = 0; u < n; u++) \
          for (int i = 0; i < n; i++) y[(row) * n + i] += x[(b * length + t) * n + u] * w[u * n + i]

KERNEL void dense(int batches, int length, int n, double *y, const double *x, const double *w) {
  LAYER(b * length + t, 1); // remark: optimized: affopt-tile
}

KERNEL void padded(int batches, int length, int n, double *y, const double *x, const double *w) {
  LAYER(b * (length + 1) + t, 1);
}

KERNEL void masked(int batches, int length, int n, double *y, const double *x, const double *w) {
  LAYER(b * length + t, t <= b);
}

KERNEL void skipping(int batches, int first, int length, int n, double *y, const double *x, const double *w) {
  for (int b = 0; b < batches; b++)
    if (b >= first)
      for (int t = 0; t < length; t++)
        for (int u = 0; u < n; u++)
          for (int i = 0; i < n; i++) y[(b * length + t) * n + i] += x[(b * length + t) * n + u] * w[u * n + i];
}

int main(void) {
  for (int n = 5; n < 200; n *= 3) {
    double *x = fenced(30 * 3 * n), *y = fenced(30 * 4 * n), *w = fenced(n * n);
    dense(30, 3, n, y, x, w);
    padded(30, 3, n, y, x, w);
    masked(30, 3, n, y, x, w);
    skipping(30, 2, 3, n, y, x, w);
    show(y, 30 * 4 * n);
  }
}
