// One long loop is much work, but with two short ones around it the tiles would be all edges.
// want: tile
// levels: -O2
// at-most: instructions 1.01
#include "support/grid.h"

KERNEL void product(int n, int m, int depth, const float *a, const float *b, float *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < depth; k++)
      for (int j = 0; j < m; j++) c[i * m + j] += a[i * depth + k] * b[k * m + j];
}

int main(void) {
  static float a[2] = {0.5, 3}, b[20000], c[20000];
  b[7] = 1;
  for (int round = 0; round < 50; round++) product(1, 20000, 1, a, b, c);
  printf("%g\n", c[7]);
}
