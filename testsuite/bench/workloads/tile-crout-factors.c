// LU factors in place by Crout's order: column by column, each element one dot product.
#include "workload.h"
#define REAL double
#define STEP -=
#include "product.h"

KERNEL void factor(int n, double *a) {
#ifdef BY_HAND
  for (int k0 = 0; k0 < n; k0 += 32) {
    int k1 = k0 + 32 < n ? k0 + 32 : n;
    for (int i = k0 + 1; i < n; i++)
      for (int k = k0; k < k1 && k < i; k++) {
        double l = a[i * n + k] /= a[k * n + k];
        int end = i < k1 ? n : k1;
#pragma GCC ivdep
        for (int j = k + 1; j < end; j++) a[i * n + j] -= l * a[k * n + j];
      }
    add_product(n - k1, n - k1, k1 - k0, a + k1 * n + k0, n, 1, a + k0 * n + k1, n, 1,
                a + k1 * n + k1, n);
  }
#else
  for (int j = 0; j < n; j++) {
    for (int i = 0; i <= j; i++) {
      double rest = a[i * n + j];
      for (int k = 0; k < i; k++) rest -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = rest;
    }
    for (int i = j + 1; i < n; i++) {
      double rest = a[i * n + j];
      for (int k = 0; k < j; k++) rest -= a[i * n + k] * a[k * n + j];
      a[i * n + j] = rest / a[j * n + j];
    }
  }
#endif
}

int main(void) {
  int n = unknown(950);
  double *a = doubles(n * n);
  for (int i = 0; i < n; i++) a[i * n + i] += n;
  double start = now();
  factor(n, a);
  print_seconds_since(start);
  print_checksum(0, a, sizeof *a * n * n);
}
