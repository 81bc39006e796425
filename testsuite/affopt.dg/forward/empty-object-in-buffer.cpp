// The end of an object of no bytes at a buffer's start is not the end of the buffer's contents.
#include "support/grid.h"
#include <cstdlib>
#include <new>

struct header {
  char payload[0];
  header() {}
  ~header() {}
};

KERNEL void tick() {}

template <bool reads_later> KERNEL double sums(int n, int m, double *a, const double *b) {
  double *u = (double *)malloc(8 * (n + 1) * m + 8), *t = u + 1;
  header *h = new (u) header;
  tick();
  for (int y = 0; y <= n; y++)
    for (int x = 0; x < m; x++) t[y * m + x] = b[y * m + x] / 3; // remark: optimized: affopt-forward
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m; x++) a[y * m + x] = t[y * m + x] + t[y * m + m + x];
  tick();
  h->~header();
  tick();
  double last = reads_later ? t[n * m] : 0;
  free(u);
  return last;
}

int main() {
  double *a = fenced(200 * 200), *b = fenced(201 * 200);
  printf("%a\n", sums<true>(200, 200, a, b));
  printf("%a\n", sums<false>(200, 200, a, b));
  show(a, 200 * 200);
}
