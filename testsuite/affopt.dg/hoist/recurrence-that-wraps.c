// An unsigned index that does wrap goes on at the start of the array, so it takes the fallback.
// min-gcc: 12
#include "support/grid.h"

KERNEL void integrate(double *sums, unsigned first, unsigned count) {
  for (unsigned at = first, left = 0; left < count; at++, left++) // remark: optimized: affopt-hoist: .*does not wrap
    sums[at] = sums[at - 1] + 0.25;
}

int main(void) {
#if UINTPTR_MAX > UINT32_MAX
  enum { END = 8192 };
  size_t count = (size_t)1 << 32;
  double *sums = mmap(0, (count + END) * 8, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (sums == MAP_FAILED || mprotect(sums, END * 8, PROT_READ | PROT_WRITE) ||
      mprotect(sums + count - END, END * 8, PROT_READ | PROT_WRITE))
    return 1;
  integrate(sums, -2000u, 4000);
  show(sums + count - END, END);
  show(sums, END);
  integrate(sums, 0, 4000);
  show(sums, END);
#endif
}
