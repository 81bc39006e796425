// In-place over-relaxation of a plate held as an array of separately allocated rows. Each point waits
// for its left neighbour. By hand: four rows at once, each a column behind the one above.
#include <math.h>
#include "workload.h"

volatile int g_n = 600, g_sweeps = 150;

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) void relax(double **plate, int rows, int cols, double factor, int sweeps) {
  double near = factor / 4, self = 1 - factor;
#define POINT(up, row, down, x) row[x] = near * (up[x] + down[x] + row[(x)-1] + row[(x) + 1]) + self * row[x]
  for (int s = 0; s < sweeps; s++) {
    int y = 1;
#ifdef BY_HAND
    for (; cols > 5 && y + 4 < rows; y += 4) {
      int ok = 1;
      for (int p = -1; p < 4; p++)
        for (int q = p + 1; q < 5; q++) ok &= apart(plate[y + p], 8ul * cols, plate[y + q], 8ul * cols);
      if (!ok) break;
      double *a = plate[y - 1], *b = plate[y], *c = plate[y + 1], *d = plate[y + 2], *e = plate[y + 3], *f = plate[y + 4];
      for (int r = 0; r < 3; r++)
        for (int x = 1; x < 4 - r; x++) POINT(plate[y + r - 1], plate[y + r], plate[y + r + 1], x);
      for (int x = 4; x < cols - 1; x++) {
        POINT(a, b, c, x);
        POINT(b, c, d, x - 1);
        POINT(c, d, e, x - 2);
        POINT(d, e, f, x - 3);
      }
      for (int r = 1; r < 4; r++)
        for (int x = cols - 1 - r; x < cols - 1; x++) POINT(plate[y + r - 1], plate[y + r], plate[y + r + 1], x);
    }
#endif
    for (; y < rows - 1; y++) {
      double *up = plate[y - 1], *row = plate[y], *down = plate[y + 1];
      for (int x = 1; x < cols - 1; x++) POINT(up, row, down, x);
    }
  }
}

int main(void) {
  int n = g_n;
  double **plate = malloc(n * sizeof *plate);
  if (!plate) return 1;
  for (int y = 0; y < n; y++) {
    if (!(plate[y] = malloc(n * sizeof **plate))) return 1;
    for (int x = 0; x < n; x++) plate[y][x] = rnd();
  }
  double t0 = now();
  relax(plate, n, n, 1.3, g_sweeps);
  print_seconds_since(t0);
  uint64_t sum = 0;
  for (int y = 0; y < n; y++) sum = hash(sum, plate[y], 8ul * n), free(plate[y]);
  printf("%016llx\n", (unsigned long long)sum);
  free(plate);
  return 0;
}
