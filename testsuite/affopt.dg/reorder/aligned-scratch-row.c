// The copies of a scratch row come from malloc, which does not align wide vectors.
// args: cost-model=unlimited
#include "support/grid.h"
#include <stdlib.h>

typedef double wide __attribute__((vector_size(32)));

#define SOLVE(type) \
  type *t = aligned_alloc(32, h * sizeof *t); \
  for (int x = 0; x < w; x++) { \
    type s = {0}; \
    for (int y = 0; y < h; y++) t[y] = s = s / 2 + a[y * w + x]; \
    for (int y = h - 1; y >= 0; y--) a[y * w + x] = s = s / 2 + t[y]; \
  } \
  free(t)

typedef struct { _Alignas(32) double x; } padded;

KERNEL void structs(int h, int w, padded *a) {
  padded *t = aligned_alloc(32, h * sizeof *t);
  for (int x = 0; x < w; x++) {
    for (int y = 0; y < h; y++) t[y] = a[y * w + x]; // no-remark: optimized: affopt-reorder
    for (int y = 0; y < h; y++) a[y * w + x] = t[h - 1 - y];
  }
  free(t);
}

KERNEL void vectors(int h, int w, wide *a) {
  SOLVE(wide);
}

KERNEL void scalars(int h, int w, double *a) {
  SOLVE(double); // remark: optimized: affopt-reorder
}

int main(void) {
  int n = 120;
  double *a = fenced(4 * n * n);
  structs(n, n, (padded *)a);
  vectors(n, n, (wide *)a);
  scalars(n, n, a);
  show(a, 4 * n * n);
}
