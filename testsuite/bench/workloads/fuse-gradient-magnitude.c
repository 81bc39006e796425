// Edge maps of 1080p grey frames: Sobel x, Sobel y, L1 gradient magnitude, threshold.
#include "workload.h"

volatile int g_w = 1920, g_h = 1080, g_frames = 20;

static int sobel_x(const uint8_t *p, int w) {
  return p[1 - w] - p[-1 - w] + 2 * (p[1] - p[-1]) + p[1 + w] - p[w - 1];
}

static int sobel_y(const uint8_t *p, int w) {
  return p[w - 1] - p[-1 - w] + 2 * (p[w] - p[-w]) + p[w + 1] - p[1 - w];
}

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) int edges(const uint8_t *img, uint8_t *out, int w, int h, short level) {
  if (w < 3 || h < 3) return -1;
  size_t n = (size_t)w * h;
#ifdef BY_HAND
  if (apart(img, n, out, n)) {
    for (int y = 1; y < h - 1; y++)
#pragma GCC ivdep
      for (int x = 1; x < w - 1; x++) {
        short gx = sobel_x(img + y * w + x, w), gy = sobel_y(img + y * w + x, w);
        short mag = abs(gx) + abs(gy);
        out[y * w + x] = mag > level ? 255 : 0;
      }
    return 0;
  }
#endif
  short *gx = malloc(n * sizeof *gx), *gy = malloc(n * sizeof *gy), *mag = malloc(n * sizeof *mag);
  int status = -1;
  if (!gx || !gy || !mag) goto done;
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) gx[y * w + x] = sobel_x(img + y * w + x, w);
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) gy[y * w + x] = sobel_y(img + y * w + x, w);
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) mag[y * w + x] = abs(gx[y * w + x]) + abs(gy[y * w + x]);
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) out[y * w + x] = mag[y * w + x] > level ? 255 : 0;
  status = 0;
done:
  free(gx), free(gy), free(mag);
  return status;
}

int main(void) {
  int w = g_w, h = g_h, frames = g_frames;
  size_t n = (size_t)w * h;
  uint8_t *img = malloc(n + frames), *out = calloc(n, 1);
  if (!img || !out) return 1;
  for (size_t i = 0; i < n + frames; i++) img[i] = 256 * rnd();
  uint64_t sum = 0;
  double seconds = 0;
  for (int k = 0; k < frames; k++) {
    double t0 = now();
    if (edges(img + k, out, w, h, 300 + k % 50)) return 1;
    seconds += now() - t0;
    sum = hash(sum, out, n);
  }
  fprintf(stderr, "seconds: %.6f\n", seconds);
  printf("%016llx\n", (unsigned long long)sum);
  free(img), free(out);
  return 0;
}
