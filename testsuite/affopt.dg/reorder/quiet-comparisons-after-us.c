// GCC's own vectorisers must not make quiet comparisons of a new order into ones that raise a flag.
// flags: -lm
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { N = 203 };

__attribute__((noipa)) static void jammed(int n, const float *a, const float *b, float *c) {
  for (int j = 0; j < n; j++) {
    float s = 0;
    for (int i = 0; i < n; i++) s = s / 2 + isgreater(a[i * n + j], b[j]); // remark: optimized: affopt-reorder
    c[j] = s;
  }
}

__attribute__((noipa)) static void interchanged(int n, const float *a, float *c) {
  for (int j = 0; j < n; j++)
    for (int i = 1; i < n; i++) c[i * n + j] = c[(i - 1) * n + j] + (isfinite(a[i * n + j]) ? a[i * n + j] : 0); // remark: optimized: affopt-reorder
}

int main(void) {
  static float a[N * N], b[N], c[N * N];
  for (int i = 0; i < N * N; i++) a[i] = i % 11 ? i % 7 : NAN, b[i % N] = i % 5;
  feclearexcept(FE_INVALID);
  jammed(N, a, b, c);
  printf("%g, invalid: %d\n", c[5], fetestexcept(FE_INVALID));
  interchanged(N, a, c);
  printf("%g, invalid: %d\n", c[N * N - 1], fetestexcept(FE_INVALID));
}
