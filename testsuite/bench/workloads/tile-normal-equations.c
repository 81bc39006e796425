// The lower triangle of X'X for a least-squares fit, on variable-length arrays, then mirrored.
#include "workload.h"
#define REAL double
#include "product.h"

KERNEL void normal_matrix(int samples, int terms, double x[samples][terms], double g[terms][terms]) {
#ifdef BY_HAND
  for (int p = 0; p < terms; p += 64) {
    int rows = terms - p < 64 ? terms - p : 64;
    for (int r = p; r < p + rows; r++)
      for (int q = 0; q < p + rows; q++) g[r][q] = 0;
    add_product(rows, p + rows, samples, &x[0][p], 1, terms, &x[0][0], terms, 1, &g[p][0], terms);
  }
  for (int p = 0; p < terms; p++)
    for (int q = 0; q < p; q++) g[q][p] = g[p][q];
#else
  for (int p = 0; p < terms; p++)
    for (int q = 0; q <= p; q++) {
      double dot = 0;
      for (int s = 0; s < samples; s++) dot += x[s][p] * x[s][q];
      g[p][q] = g[q][p] = dot;
    }
#endif
}

int main(void) {
  int samples = unknown(1500), terms = unknown(530);
  double *x = doubles(samples * terms), *g = doubles(terms * terms);
  double start = now();
  normal_matrix(samples, terms, (void *)x, (void *)g);
  print_seconds_since(start);
  print_checksum(0, g, sizeof *g * terms * terms);
}
