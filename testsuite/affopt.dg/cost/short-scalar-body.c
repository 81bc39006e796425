// A gather fused with its sum has no vectors, so it takes two iterations for each branch.
// levels: -O3
// want: fuse forward
// at-most: instructions 0.72
#include "support/grid.h"
#include <stdlib.h>

KERNEL double gathered_dot(int n, const int *index, const double *x, const double *weights) {
  double *packed = malloc(n * sizeof *packed), sum = 0;
  for (int i = 0; i < n; i++) packed[i] = x[index[i]];
  for (int i = 0; i < n; i++) sum += weights[i] * packed[i];
  free(packed);
  return sum;
}

int main(void) {
  static int index[1000];
  double *x = fenced(1000), *weights = fenced(1000), total = 0;
  for (int i = 0; i < 1000; i++) index[i] = i * 7 % 1000;
  for (int turn = 0; turn < 3000; turn++) total += gathered_dot(1 + turn % 1000, index, x, weights);
  show(&total, 1);
}
