// Convolution as a matrix product in row-update order, with leading dimensions, after a scaling pass.
// By hand: unroll and jam, two output rows by four terms. Each sum keeps its order.
#include <math.h>
#include "workload.h"

volatile int g_rows = 128, g_cols = 676, g_terms = 576, g_reps = 40;

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) void product(int rows, int cols, int terms, float gain, float keep, float *lhs,
                                       int lhs_pitch, float *rhs, int rhs_pitch, float *out, int out_pitch) {
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < cols; c++) out[r * out_pitch + c] *= keep;
#ifdef BY_HAND
  size_t bytes = sizeof(float) * rows * out_pitch;
  if (rows % 2 == 0 && terms % 4 == 0 && out_pitch >= cols &&
      apart(out, bytes, lhs, sizeof(float) * rows * lhs_pitch) &&
      apart(out, bytes, rhs, sizeof(float) * terms * rhs_pitch)) {
    for (int r = 0; r < rows; r += 2)
      for (int t = 0; t < terms; t += 4) {
        float *o = out + r * out_pitch, *p = o + out_pitch, f[4], g[4];
        const float *x = rhs + t * rhs_pitch, *y = x + rhs_pitch, *z = y + rhs_pitch, *w = z + rhs_pitch;
        for (int u = 0; u < 4; u++)
          f[u] = gain * lhs[r * lhs_pitch + t + u], g[u] = gain * lhs[(r + 1) * lhs_pitch + t + u];
#pragma GCC ivdep
        for (int c = 0; c < cols; c++) {
          float xc = x[c], yc = y[c], zc = z[c], wc = w[c];
          o[c] = o[c] + f[0] * xc + f[1] * yc + f[2] * zc + f[3] * wc;
          p[c] = p[c] + g[0] * xc + g[1] * yc + g[2] * zc + g[3] * wc;
        }
      }
    return;
  }
#endif
  for (int r = 0; r < rows; r++)
    for (int t = 0; t < terms; t++) {
      float f = gain * lhs[r * lhs_pitch + t];
      for (int c = 0; c < cols; c++) out[r * out_pitch + c] += f * rhs[t * rhs_pitch + c];
    }
}

int main(void) {
  int m = g_rows, n = g_cols, k = g_terms, reps = g_reps;
  float *a = malloc(sizeof *a * m * k), *b = malloc(sizeof *b * k * n), *c = calloc(m * n, sizeof *c);
  if (!a || !b || !c) return 1;
  for (int i = 0; i < m * k; i++) a[i] = rnd() - 0.5;
  for (int i = 0; i < k * n; i++) b[i] = rnd() - 0.5;
  double t0 = now();
  for (int i = 0; i < reps; i++) product(m, n, k, 1 + i % 2, 0.5f + i % 2 * 0.25f, a, k, b, n, c, n);
  print_seconds_since(t0);
  printf("%016llx\n", (unsigned long long)hash(0, c, sizeof *c * m * n));
  free(a), free(b), free(c);
  return 0;
}
