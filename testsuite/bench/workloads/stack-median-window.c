// 3x3 median filter of a grey image; each pixel's window is collected in a buffer and sorted.
#include "workload.h"

volatile int g_w = 640, g_h = 480, g_radius = 1, g_passes = 5;

__attribute__((noinline)) static void sort(uint8_t *v, int n) {
  for (int i = 1; i < n; i++) {
    uint8_t key = v[i];
    int j = i;
    for (; j > 0 && v[j - 1] > key; j--) v[j] = v[j - 1];
    v[j] = key;
  }
}

static int median_at(const uint8_t *img, int w, int h, int x, int y, int r) {
  size_t size = (size_t)(2 * r + 1) * (2 * r + 1);
#ifdef BY_HAND
  uint8_t small[256], *win = size <= sizeof small ? small : malloc(size);
#else
  uint8_t *win = malloc(size);
#endif
  if (!win) return -1;
  int n = 0;
  for (int j = y - r; j <= y + r; j++)
    for (int i = x - r; i <= x + r; i++)
      if (j >= 0 && j < h && i >= 0 && i < w) win[n++] = img[j * w + i];
  sort(win, n);
  int m = win[n / 2];
#ifdef BY_HAND
  if (win == small) return m;
#endif
  free(win);
  return m;
}

__attribute__((noinline)) int median_filter(const uint8_t *src, uint8_t *dst, int w, int h, int r) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int m = median_at(src, w, h, x, y, r);
      if (m < 0) return -1;
      dst[y * w + x] = m;
    }
  return 0;
}

int main(void) {
  int w = g_w, h = g_h, r = g_radius, passes = g_passes;
  size_t n = (size_t)w * h;
  uint8_t *src = malloc(n + passes), *dst = malloc(n * passes);
  if (!src || !dst) return 1;
  for (size_t i = 0; i < n + passes; i++) src[i] = (i % w + i / w) / 5 + 6 * rnd();
  memset(dst, 1, n * passes);
  double t0 = now();
  for (int k = 0; k < passes; k++)
    if (median_filter(src + k, dst + k * n, w, h, r)) return 1;
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(0, dst, n * passes));
  free(src), free(dst);
  return 0;
}
