// Repeated 5x5 separable binomial blur of a 4K float image; the two-pixel border is left alone.
#include "workload.h"

volatile int g_w = 3840, g_h = 2160, g_passes = 15;

static float tap5(float a, float b, float c, float d, float e) {
  return 0.0625f * (a + e) + 0.25f * (b + d) + 0.375f * c;
}

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) int blur(const float *src, float *dst, int w, int h) {
  if (w < 5 || h < 5) return -1;
  size_t bytes = (size_t)w * h * sizeof(float);
#ifdef BY_HAND
  if (apart(src, bytes, dst, bytes)) {
    float *ring = malloc(5 * (size_t)w * sizeof *ring);
    if (!ring) return -1;
    for (int y = 0; y < h; y++) {
      const float *s = src + y * w;
      float *e = ring + y % 5 * w;
      for (int x = 2; x < w - 2; x++) e[x] = tap5(s[x - 2], s[x - 1], s[x], s[x + 1], s[x + 2]);
      if (y < 4) continue;
      const float *a = ring + (y - 4) % 5 * w, *b = ring + (y - 3) % 5 * w;
      const float *c = ring + (y - 2) % 5 * w, *d = ring + (y - 1) % 5 * w;
      for (int x = 2; x < w - 2; x++) dst[(y - 2) * w + x] = tap5(a[x], b[x], c[x], d[x], e[x]);
    }
    free(ring);
    return 0;
  }
#endif
  float *tmp = malloc(bytes);
  if (!tmp) return -1;
  for (int y = 0; y < h; y++) {
    const float *s = src + y * w;
    for (int x = 2; x < w - 2; x++)
      tmp[y * w + x] = tap5(s[x - 2], s[x - 1], s[x], s[x + 1], s[x + 2]);
  }
  for (int y = 2; y < h - 2; y++)
    for (int x = 2; x < w - 2; x++)
      dst[y * w + x] = tap5(tmp[(y - 2) * w + x], tmp[(y - 1) * w + x], tmp[y * w + x],
                            tmp[(y + 1) * w + x], tmp[(y + 2) * w + x]);
  free(tmp);
  return 0;
}

int main(void) {
  int w = g_w, h = g_h, passes = g_passes;
  size_t bytes = (size_t)w * h * sizeof(float);
  float *a = malloc(bytes), *b = malloc(bytes);
  if (!a || !b) return 1;
  for (int i = 0; i < w * h; i++) a[i] = b[i] = rnd();
  double t0 = now();
  for (int k = 0; k < passes; k++)
    if (blur(k % 2 ? b : a, k % 2 ? a : b, w, h)) return 1;
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(hash(0, a, bytes), b, bytes));
  free(a), free(b);
  return 0;
}
