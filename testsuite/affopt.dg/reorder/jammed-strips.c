// Recurrences down and up the columns take several rows at once, unless a column needs its neighbour.
// levels: -O3
#include "support/grid.h"

KERNEL void smooth(int height, int width, double *image, double *ends) {
  for (int x = 0; x < width; x++) {
    double last = 0, before = 0;
    for (int y = 0; y < height; y++) { // remark: optimized: affopt-reorder: .*several rows at once
      double value = 0.5 * image[y * width + x] + 0.6 * last - 0.1 * before;
      before = last;
      image[y * width + x] = last = value;
    }
    for (int y = height - 1; y >= 0; y--) {
      double value = 0.5 * image[y * width + x] + 0.6 * last - 0.1 * before;
      before = last;
      image[y * width + x] = last = value;
    }
    ends[x] = last - before;
  }
}

KERNEL void from_the_left(int height, int width, double *image, double *ends) {
  for (int x = 1; x < width; x++) {
    double last = 0, before = 0;
    for (int y = 0; y < height; y++) { // no-remark: several rows at once
      double value = 0.5 * image[y * width + x - 1] + 0.6 * last - 0.1 * before;
      before = last;
      image[y * width + x] = last = value;
    }
    for (int y = height - 1; y >= 0; y--) { // no-remark: several rows at once
      double value = 0.5 * image[y * width + x] + 0.6 * last - 0.1 * before;
      before = last;
      image[y * width + x] = last = value;
    }
    ends[x] = last - before;
  }
}

int main(void) {
  static const int heights[] = {1, 3, 64, 65, 66, 67}, widths[] = {1, 63, 256, 257, 515};
  for (int h = 0; h < 6; h++)
    for (int w = 0; w < 5; w++) {
      int height = heights[h], width = widths[w];
      double *image = fenced(height * width), *ends = fenced(width);
      smooth(height, width, image, ends);
      show(ends, width);
      from_the_left(height, width, image, ends);
      smooth(height, width, image, image);
      show(image, height * width);
      show(ends, width);
    }
}
