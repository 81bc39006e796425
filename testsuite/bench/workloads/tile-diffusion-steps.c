// Explicit diffusion on a grid larger than the cache, with the two buffers swapped after each step.
#include "workload.h"

static inline void step_row(int width, const double *restrict from, double *restrict to) {
  for (int x = 1; x < width - 1; x++)
    to[x] = from[x] + 0.1 * (from[x - 1] + from[x + 1] + from[x - width] + from[x + width] - 4 * from[x]);
}

KERNEL double *diffuse(int steps, int height, int width, double *u, double *next) {
#ifdef BY_HAND
  double *grids[2] = {u, next};
  for (int t0 = 0; t0 < steps; t0 += 8)
    for (int front = 1; front < height + 7; front++)
      for (int t = t0; t < t0 + 8 && t < steps; t++) {
        int y = front - (t - t0);
        if (y >= 1 && y < height - 1) step_row(width, grids[t & 1] + y * width, grids[~t & 1] + y * width);
      }
  return grids[steps & 1];
#else
  for (int t = 0; t < steps; t++) {
    for (int y = 1; y < height - 1; y++)
      for (int x = 1; x < width - 1; x++) {
        int c = y * width + x;
        next[c] = u[c] + 0.1 * (u[c - 1] + u[c + 1] + u[c - width] + u[c + width] - 4 * u[c]);
      }
    double *old = u;
    u = next;
    next = old;
  }
  return u;
#endif
}

int main(void) {
  int height = unknown(4000), width = unknown(2100), steps = unknown(40);
  double *u = doubles(height * width), *next = doubles(height * width);
  double start = now();
  double *result = diffuse(steps, height, width, u, next);
  print_seconds_since(start);
  print_checksum(0, result, sizeof *u * height * width);
}
