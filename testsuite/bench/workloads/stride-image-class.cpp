// Running-average background model and motion mask on an 8-bit image class with strides.
#include "workload.h"
#include <cstring>
#include <memory>
#include <vector>

volatile int g_w = 640, g_h = 480, g_frames = 160;

struct Image {
  int width, height, row_stride, pixel_stride;
  std::vector<uint8_t> data;
  Image(int w, int h) : width(w), height(h), row_stride(w), pixel_stride(1), data(size_t(w) * h) {}
  uint8_t &at(int y, int x) { return data[y * row_stride + x * pixel_stride]; }
  uint8_t at(int y, int x) const { return data[y * row_stride + x * pixel_stride]; }
};

static uint8_t absdiff(uint8_t a, uint8_t b) { return a > b ? a - b : b - a; }

#ifdef BY_HAND
static bool apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) void detect(const Image &frame, Image &model, Image &mask, int level) {
#ifdef BY_HAND
  const int w = frame.width, h = frame.height;
  const size_t n = size_t(w) * h;
  const uint8_t *f = frame.data.data();
  uint8_t *b = model.data.data(), *m = mask.data.data();
  auto plain = [&](const Image &i) {
    return i.width == w && i.height == h && i.row_stride == w && i.pixel_stride == 1 &&
           apart(&i, sizeof i, b, n) && apart(&i, sizeof i, m, n);
  };
  if (plain(frame) && plain(model) && plain(mask) && apart(f, n, b, n) && apart(f, n, m, n) &&
      apart(b, n, m, n)) {
    for (int y = 0; y < h; y++)
#pragma GCC ivdep
      for (int x = 0; x < w; x++) {
        uint8_t fv = f[y * w + x], bv = b[y * w + x];
        m[y * w + x] = absdiff(fv, bv) > level ? 255 : 0;
        b[y * w + x] = (7 * bv + fv + 4) / 8;
      }
    return;
  }
#endif
  for (int y = 0; y < mask.height; y++)
    for (int x = 0; x < mask.width; x++)
      mask.at(y, x) = absdiff(frame.at(y, x), model.at(y, x)) > level ? 255 : 0;
  for (int y = 0; y < model.height; y++)
    for (int x = 0; x < model.width; x++)
      model.at(y, x) = (7 * model.at(y, x) + frame.at(y, x) + 4) / 8;
}

int main() {
  int w = g_w, h = g_h, frames = g_frames;
  std::vector<Image> video(7, Image(w, h));
  for (Image &f : video)
    for (uint8_t &p : f.data) p = 100 + 40 * rnd();
  Image model(w, h), mask(w, h);
  uint64_t sum = 0;
  double seconds = 0;
  for (int k = 0; k < frames; k++) {
    double t0 = now();
    detect(video[k % 7], model, mask, 20);
    seconds += now() - t0;
    sum = hash(sum, mask.data.data(), mask.data.size());
  }
  fprintf(stderr, "seconds: %.6f\n", seconds);
  printf("%016llx\n", (unsigned long long)hash(sum, model.data.data(), model.data.size()));
  return 0;
}
