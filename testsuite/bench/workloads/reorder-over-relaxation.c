// Successive over-relaxation in place: each point waits for its left neighbour.
#include "workload.h"

#define RELAX(y, x)                                                                                \
  p[y][x] = keep * p[y][x] + mix * (p[y][x - 1] + p[y][x + 1] + p[y - 1][x] + p[y + 1][x] - f[y][x])

KERNEL void sweep(int height, int width, double p[height][width], double f[height][width], double omega) {
  double keep = 1 - omega, mix = omega / 4;
  int y = 1;
#ifdef BY_HAND
  for (; y + 4 < height && width > 8; y += 4) {
    for (int r = 0; r < 3; r++)
      for (int x = 1; x < 4 - r; x++) RELAX(y + r, x);
    for (int x = 4; x < width - 1; x++) {
      RELAX(y, x);
      RELAX(y + 1, x - 1);
      RELAX(y + 2, x - 2);
      RELAX(y + 3, x - 3);
    }
    for (int r = 1; r < 4; r++)
      for (int x = width - 1 - r; x < width - 1; x++) RELAX(y + r, x);
  }
#endif
  for (; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) RELAX(y, x);
}

int main(void) {
  int height = unknown(400), width = unknown(500);
  double *p = doubles(height * width), *f = doubles(height * width);
  double start = now();
  for (int round = 0; round < 200; round++) sweep(height, width, (void *)p, (void *)f, 1.7);
  print_seconds_since(start);
  print_checksum(0, p, sizeof *p * height * width);
}
