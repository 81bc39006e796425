// Both gradients of a dense layer, in two OpenMP regions, one collapsed, with row pointers made in the
// loops and an optional bias. By hand: unroll and jam, 4 x 4. Each sum keeps its order.
// flags: -fopenmp
#include <math.h>
#include "workload.h"
#include <omp.h>

volatile int g_seqs = 4, g_len = 32, g_in = 768, g_out = 1536, g_reps = 6;

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

#ifdef BY_HAND
static inline void block(float *to, const float *from, float f[4][4], int n) {
#pragma GCC ivdep
  for (int i = 0; i < n; i++) {
    float a = from[i], b = from[n + i], c = from[2 * n + i], d = from[3 * n + i];
#pragma GCC unroll 4
    for (int r = 0; r < 4; r++)
      to[r * n + i] = to[r * n + i] + a * f[r][0] + b * f[r][1] + c * f[r][2] + d * f[r][3];
  }
}
#endif

__attribute__((noinline)) void gradients(float *gx, float *gw, float *gb, const float *gy, const float *x,
                                         const float *w, int seqs, int len, int nin, int nout) {
#ifdef BY_HAND
  int n = seqs * len, ok = n % 4 == 0 && nout % 4 == 0;
  const void *at[] = {gx, gw, gb, gy, x, w};
  size_t size[] = {4ul * n * nin, 4ul * nout * nin, gb ? 4ul * nout : 0, 4ul * n * nout, 4ul * n * nin, 4ul * nout * nin};
  for (int a = 0; a < 3; a++)
    for (int b = a + 1; b < 6; b++) ok &= apart(at[a], size[a], at[b], size[b]);
  if (ok) {
#pragma omp parallel for
    for (int p = 0; p < n; p += 4)
      for (int u = 0; u < nout; u += 4) {
        float f[4][4];
        for (int k = 0; k < 16; k++) f[k / 4][k % 4] = gy[(p + k / 4) * nout + u + k % 4];
        block(gx + p * nin, w + u * nin, f, nin);
      }
#pragma omp parallel for
    for (int u = 0; u < nout; u += 4)
      for (int p = 0; p < n; p += 4) {
        float f[4][4];
        for (int k = 0; k < 16; k++) {
          f[k / 4][k % 4] = gy[(p + k % 4) * nout + u + k / 4];
          if (gb) gb[u + k / 4] += f[k / 4][k % 4];
        }
        block(gw + u * nin, x + p * nin, f, nin);
      }
    return;
  }
#endif
#pragma omp parallel for collapse(2)
  for (int s = 0; s < seqs; s++)
    for (int p = 0; p < len; p++) {
      const float *above = gy + s * len * nout + p * nout;
      float *below = gx + s * len * nin + p * nin;
      for (int u = 0; u < nout; u++) {
        const float *unit = w + u * nin;
        float f = above[u];
        for (int i = 0; i < nin; i++) below[i] += unit[i] * f;
      }
    }
#pragma omp parallel for
  for (int u = 0; u < nout; u++)
    for (int s = 0; s < seqs; s++)
      for (int p = 0; p < len; p++) {
        const float *seen = x + s * len * nin + p * nin;
        float *unit = gw + u * nin, f = gy[s * len * nout + p * nout + u];
        if (gb) gb[u] += f;
        for (int i = 0; i < nin; i++) unit[i] += seen[i] * f;
      }
}

static float *noise(int n) {
  float *p = malloc(sizeof *p * n);
  if (!p) exit(1);
  for (int i = 0; i < n; i++) p[i] = rnd() - 0.5;
  return p;
}

int main(void) {
  int seqs = g_seqs, len = g_len, nin = g_in, nout = g_out, reps = g_reps, n = seqs * len;
  float *gx = noise(n * nin), *gw = noise(nout * nin), *gb = noise(nout), *gy = noise(n * nout);
  float *x = noise(n * nin), *w = noise(nout * nin);
  omp_set_num_threads(1);
  double t0 = now();
  for (int i = 0; i < reps; i++) gradients(gx, gw, gb, gy, x, w, seqs, len, nin, nout);
  print_seconds_since(t0);
  printf("%016llx\n", (unsigned long long)hash(hash(hash(0, gx, 4ul * n * nin), gw, 4ul * nout * nin), gb, 4ul * nout));
  free(gx), free(gw), free(gb), free(gy), free(x), free(w);
  return 0;
}
