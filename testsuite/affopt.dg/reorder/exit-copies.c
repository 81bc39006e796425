// After a loop, a scalar may be read from the variable that carries it only while the two agree.
#include "support/grid.h"

KERNEL void down_and_up(int h, int w, double *a) {
  for (int x = 0; x < w; x++) {
    double last = 0, before = 0;
    for (int y = 0; y < h; y++) { // remark: optimized: affopt-reorder
      double v = a[y * w + x] + 0.5 * last - 0.1 * before;
      before = last, a[y * w + x] = last = v;
    }
    for (int y = h - 1; y >= 0; y--) {
      double v = a[y * w + x] + 0.5 * last - 0.1 * before;
      before = last, a[y * w + x] = last = v;
    }
  }
}

// The value outlives its column, and the next column starts the carried one again.
KERNEL double previous_column(int h, int w, double *a, double *ends) {
  double previous = 1;
  for (int x = 0; x < w; x++) {
    double s = 0;
    int y = 0;
    do a[y * w + x] = s = 0.5 * s + a[y * w + x] * previous;
    while (++y < h);
    ends[x] = previous;
    previous = s;
  }
  return previous;
}

// The last column's value is read only after the nest.
KERNEL double last_column(int h, int w, double *a) {
  double s;
  int x = 0;
  do {
    int y = 0;
    s = 0;
    do a[y * w + x] = s = 0.5 * s + a[y * w + x];
    while (++y < h);
  } while (++x < w);
  return s;
}

// The value is a subscript, which the model keeps in a variable of its own.
KERNEL void look_up(int h, int w, const unsigned char *a, const double *table, double *out) {
  for (int x = 0; x < w; x++) {
    unsigned char hash = 1;
    int y = 0;
    do hash = hash * 3 + a[y * w + x];
    while (++y < h); // remark: optimized: affopt-reorder
    out[x] = table[hash];
  }
}

int main(void) {
  for (int n = 1; n < 400; n += 1 + 2 * n) {
    double *a = fenced(n * (n + 3)), *ends = fenced(n + 3);
    down_and_up(n, n + 3, a);
    printf("%a ", previous_column(n, n + 3, a, ends));
    printf("%a ", last_column(n, n + 3, a));
    show(a, n * (n + 3)), show(ends, n + 3);
    look_up(n, n + 3, (unsigned char *)a, fenced(256), ends);
    show(ends, n + 3);
  }
}
