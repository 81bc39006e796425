// Time steps on grids that take turns. Three grids do not come back after two steps, and a stencil
// that reads the far border needs all of the step before.
// args: tile-size=3
#include "support/grid.h"

#define SWEEP(to, from)             \
  for (int y = 1; y < n - 1; y++)   \
    for (int x = 1; x < n - 1; x++) \
      (to)[y * n + x] = 0.3 * ((from)[(y - 1) * n + x + 1] + (from)[y * n + x - 1] + (from)[(y + 1) * n + x])

KERNEL double *swapped(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) { // remark: optimized: affopt-tile: several time steps
    SWEEP(v, u);
    for (int x = 0; x < n; x++) v[x] = v[n + x];
    double *old = u;
    u = v, v = old;
  }
  return u;
}

KERNEL double *rotated(int steps, int n, double *u, double *v, double *w) {
  for (int t = 0; t < steps; t++) { // no-remark: optimized: affopt-tile
    SWEEP(v, u);
    double *old = u;
    u = v, v = w, w = old;
  }
  return u;
}

enum { SIDE = 64 };

KERNEL void by_parity(int steps, int n, double grid[2][SIDE][SIDE]) {
  for (int t = 1; t <= steps; t++) // remark: optimized: affopt-tile: several time steps
    for (int y = 1; y < n - 1; y++)
      for (int x = 0; x < n; x++) grid[t & 1][y][x] = 0.5 * (grid[~t & 1][y - 1][x] + grid[~t & 1][y + 1][x]);
}

KERNEL void two_sweeps(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) { // remark: optimized: affopt-tile: several time steps
    SWEEP(v, u);
    SWEEP(u, v);
  }
}

KERNEL void wrapped(int steps, int n, double *u, double *v) {
  for (int t = 0; t < steps; t++) { // remark: missed: affopt-tile: in another order
    for (int x = 0; x < n; x++) u[x] = u[(n - 2) * n + x];
    SWEEP(v, u);
    SWEEP(u, v);
  }
}

int main(void) {
  for (int n = 3; n <= SIDE; n += 15)
    for (int steps = 0; steps < 15; steps += 1 + steps / 3) {
      double *u = fenced(n * n), *v = fenced(n * n), *w = fenced(2 * SIDE * SIDE);
      printf("%d ", swapped(steps, n, u, v) == u);
      printf("%d ", swapped(steps, n, u, u) == u);
      printf("%d ", rotated(steps, n, u, v, w) == u);
      by_parity(steps, n, (double(*)[SIDE][SIDE])w);
      two_sweeps(steps, n, u, v);
      wrapped(steps, n, u, v);
      show(u, n * n), show(v, n * n), show(w, 2 * SIDE * SIDE);
    }
}
