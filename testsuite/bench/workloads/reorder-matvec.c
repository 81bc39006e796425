// Matrix times vector, in cache: each sum waits for its last addition, but the rows are independent.
#include "workload.h"

KERNEL void project(float *y, const float *w, const float *x, int rows, int columns) {
  int r = 0;
#ifdef BY_HAND
  for (; r + 8 <= rows; r += 8) {
    float sum[8] = {0};
    for (int c = 0; c < columns; c++)
#pragma GCC unroll 8
      for (int v = 0; v < 8; v++) sum[v] += w[(long)(r + v) * columns + c] * x[c];
#pragma GCC unroll 8
    for (int v = 0; v < 8; v++) y[r + v] = sum[v];
  }
#endif
  for (; r < rows; r++) {
    float sum = 0;
    for (int c = 0; c < columns; c++) sum += w[r * columns + c] * x[c];
    y[r] = sum;
  }
}

int main(void) {
  int n = unknown(420);
  float *w = floats(n * n), *x = floats(n), *y = floats(n);
  double start = now();
  for (int round = 0; round < 1500; round++) {
    project(y, w, x, n, n);
    x[round % n] = y[round % n] / 8;
  }
  print_seconds_since(start);
  print_checksum(0, y, sizeof *y * n);
}
