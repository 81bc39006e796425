// A recursive smoothing filter down, then up, each column of an image, its state in scalars.
#include "workload.h"

KERNEL void smooth_columns(float *image, int height, int width, float gain, float b1, float b2) {
#ifdef BY_HAND
  for (int x0 = 0; x0 < width; x0 += 256) {
    int count = width - x0 < 256 ? width - x0 : 256;
    float last[256] = {0}, before[256] = {0};
    for (int turn = 0; turn < 2 * height; turn++) {
      float *row = image + (turn < height ? turn : 2 * height - 1 - turn) * width + x0;
      for (int x = 0; x < count; x++) {
        float value = gain * row[x] + b1 * last[x] + b2 * before[x];
        before[x] = last[x];
        row[x] = last[x] = value;
      }
    }
  }
#else
  for (int x = 0; x < width; x++) {
    float last = 0, before = 0;
    for (int y = 0; y < height; y++) {
      float value = gain * image[y * width + x] + b1 * last + b2 * before;
      before = last;
      image[y * width + x] = last = value;
    }
    for (int y = height - 1; y >= 0; y--) {
      float value = gain * image[y * width + x] + b1 * last + b2 * before;
      before = last;
      image[y * width + x] = last = value;
    }
  }
#endif
}

int main(void) {
  int height = unknown(1080), width = unknown(1920);
  float *image = floats(height * width);
  double start = now();
  for (int round = 0; round < 20; round++) smooth_columns(image, height, width, 0.5f, 0.6f, -0.1f);
  print_seconds_since(start);
  print_checksum(0, image, sizeof *image * height * width);
}
