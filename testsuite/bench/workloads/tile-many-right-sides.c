// Forward substitution for many right-hand sides, one column of them at a time.
#include "workload.h"
#define REAL double
#define STEP -=
#include "product.h"

KERNEL void substitute(long n, long sides, const double *l, double *x) {
#ifdef BY_HAND
  for (long i0 = 0; i0 < n; i0 += 32) {
    long i1 = i0 + 32 < n ? i0 + 32 : n;
    add_product(i1 - i0, sides, i0, l + i0 * n, n, 1, x, sides, 1, x + i0 * sides, sides);
    for (long i = i0; i < i1; i++) {
      for (long k = i0; k < i; k++)
#pragma GCC ivdep
        for (long s = 0; s < sides; s++) x[i * sides + s] -= l[i * n + k] * x[k * sides + s];
      for (long s = 0; s < sides; s++) x[i * sides + s] /= l[i * n + i];
    }
  }
#else
  for (long s = 0; s < sides; s++)
    for (long i = 0; i < n; i++) {
      for (long k = 0; k < i; k++) x[i * sides + s] -= l[i * n + k] * x[k * sides + s];
      x[i * sides + s] /= l[i * n + i];
    }
#endif
}

int main(void) {
  long n = unknown(900), sides = unknown(610);
  double *l = doubles(n * n), *x = doubles(n * sides);
  for (long i = 0; i < n; i++) l[i * n + i] += 40;
  double start = now();
  substitute(n, sides, l, x);
  print_seconds_since(start);
  print_checksum(0, x, sizeof *x * n * sides);
}
