// The textbook matrix product: flat arrays, a scalar sum, the second operand read down its columns.
#include "workload.h"
#define REAL double
#include "product.h"

KERNEL void multiply(int n, int m, int depth, const double *a, const double *b, double *c) {
#ifdef BY_HAND
  for (int i = 0; i < n * m; i++) c[i] = 0;
  add_product(n, m, depth, a, depth, 1, b, m, 1, c, m);
#else
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < depth; k++) sum += a[i * depth + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
#endif
}

int main(void) {
  int n = unknown(601), m = unknown(703), depth = unknown(650);
  double *a = doubles(n * depth), *b = doubles(depth * m), *c = doubles(n * m);
  double start = now();
  multiply(n, m, depth, a, b, c);
  print_seconds_since(start);
  print_checksum(0, c, sizeof *c * n * m);
}
