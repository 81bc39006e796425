// The guard shows that the index does not wrap, so each result reaches the next iteration in a register.
// min-gcc: 12
// at-most: data-refs 0.9
#include "support/grid.h"

KERNEL void integrate(double *sums, const double *row, unsigned first, unsigned count) {
  for (unsigned at = first, left = 0; left < count; at++, left++) // remark: optimized: affopt-hoist: .*does not wrap
    sums[at] = sums[at - 1] + row[at];
}

// Another store may come between the result and its use.
KERNEL void twice(double *sums, double *row, unsigned first, unsigned count) {
  for (unsigned at = first, left = 0; left < count; at++, left++) { // no-remark: does not wrap
    sums[at] = sums[at - 1] + row[at];
    row[at] = 1;
  }
}

int main(void) {
  double *sums = fenced(2001), *row = fenced(2001);
  for (int turn = 0; turn < 1000; turn++) integrate(sums, row, 1 + turn % 3, 1998);
  integrate(sums, sums, 1, 100);
  integrate(sums + 1, sums, 1, 100);
  twice(sums, sums, 1, 100);
  twice(sums, row, 1, 2000);
  show(sums, 2001);
}
