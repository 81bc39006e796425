// A five-tap Gaussian in two passes, with the edge pixels repeated beyond the border.
#include "workload.h"

volatile int g_w = 1280, g_h = 720, g_frames = 30;

static inline int clamp(int v, int last) { return v < 0 ? 0 : v > last ? last : v; }

#ifdef BY_HAND
static inline float across(const float *row, int x, int w, const float k[5]) {
  float sum = 0;
  for (int j = -2; j <= 2; j++) sum += k[j + 2] * row[clamp(x + j, w - 1)];
  return sum;
}

__attribute__((noinline)) void blur(int w, int h, const float *restrict k,
                                    const float *restrict in, float *restrict out) {
  float *restrict t = malloc(sizeof *t * w * 5);
  if (!t) abort();
  for (int y = -2; y < h; y++) {
    if (y + 2 < h) {
      const float *s = in + (y + 2) * w;
      float *d = t + (y + 2) % 5 * w;
      for (int x = 0; x < 2; x++) d[x] = across(s, x, w, k);
      for (int x = 2; x < w - 2; x++)
        d[x] = 0.f + k[0] * s[x - 2] + k[1] * s[x - 1] + k[2] * s[x] + k[3] * s[x + 1] +
               k[4] * s[x + 2];
      for (int x = w - 2; x < w; x++) d[x] = across(s, x, w, k);
    }
    if (y < 0) continue;
    const float *r[5];
    for (int j = 0; j < 5; j++) r[j] = t + clamp(y + j - 2, h - 1) % 5 * w;
    for (int x = 0; x < w; x++)
      out[y * w + x] =
          0.f + k[0] * r[0][x] + k[1] * r[1][x] + k[2] * r[2][x] + k[3] * r[3][x] + k[4] * r[4][x];
  }
  free(t);
}
#else
__attribute__((noinline)) void blur(int w, int h, const float *k, const float *in, float *out) {
  float *t = malloc(sizeof *t * w * h);
  if (!t) abort();
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int j = -2; j <= 2; j++) sum += k[j + 2] * in[y * w + clamp(x + j, w - 1)];
      t[y * w + x] = sum;
    }
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int j = -2; j <= 2; j++) sum += k[j + 2] * t[clamp(y + j, h - 1) * w + x];
      out[y * w + x] = sum;
    }
  free(t);
}
#endif

float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

int main(void) {
  int w = g_w, h = g_h, frames = g_frames;
  float *a = malloc(sizeof *a * w * h), *b = malloc(sizeof *b * w * h);
  if (!a || !b) return 1;
  for (int i = 0; i < w * h; i++) a[i] = b[i] = rnd();
  double t0 = now();
  for (int f = 0; f < frames; f += 2) {
    blur(w, h, weights, a, b);
    blur(w, h, weights, b, a);
  }
  print_seconds_since(t0);
  print_checksum(0, a, sizeof *a * w * h);
  free(a);
  free(b);
}
