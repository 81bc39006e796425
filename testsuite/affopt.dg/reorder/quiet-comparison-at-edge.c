// The edge of a wide strip may not run in vectors that raise a flag for a NaN.
// args: tile-size=4
// flags: -lm
// levels: -O2
// want: reorder
#include <fenv.h>
#include <math.h>
#include <stdio.h>

enum { N = 203 };

__attribute__((noipa)) static void smooth(int n, int m, const float *a, float *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < m; j++) c[i * m + j] = c[i * m + j] / 2 + (isfinite(a[i * n + k]) ? a[i * n + k] : 0);
}

int main(void) {
  static float a[N * N], c[N * N];
  for (int i = 0; i < N * N; i++) a[i] = i % 11 ? i % 7 : NAN;
  feclearexcept(FE_INVALID);
  smooth(N, N, a, c);
  printf("%g, invalid: %d\n", c[N * N - 1], fetestexcept(FE_INVALID));
}
