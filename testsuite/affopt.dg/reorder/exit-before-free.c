// A loop that ends between malloc and free leaves its last buffer to the code after it.
#include "support/grid.h"
#include <stdlib.h>

KERNEL double *keeps_last(int n, int p, double *a, const double *b) {
  for (int x = 0;;) {
    double *t = malloc(p * sizeof *t);
    for (int j = 0; j < p; j++) t[j] = a[j * n + x] / 2 + b[j];
    for (int j = 0; j < p; j++) a[j * n + x] = t[j]; // no-remark: optimized: affopt-reorder
    if (++x == n) return t;
    free(t);
  }
}

KERNEL void frees_each(int n, int p, double *a, const double *b) {
  for (int x = 0;;) {
    double *t = malloc(p * sizeof *t);
    for (int j = 0; j < p; j++) t[j] = a[j * n + x] / 2 + b[j];
    for (int j = 0; j < p; j++) a[j * n + x] = t[j]; // remark: optimized: affopt-reorder
    free(t);
    if (++x == n) return;
  }
}

int main(void) {
  int n = 200;
  double *a = fenced(n * n), *b = fenced(n), *last = keeps_last(n, n, a, b);
  frees_each(n, n, a, b);
  show(last, n), show(a, n * n);
  free(last);
}
