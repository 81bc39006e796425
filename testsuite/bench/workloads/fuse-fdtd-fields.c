// Yee steps of a 2-D electromagnetic field, one nest for each component, on VLAs.
#include "workload.h"

volatile int g_rows = 1800, g_cols = 2200, g_steps = 18;

__attribute__((noinline)) void step(int n, int m, double ex[n][m], double ey[n][m],
                                    double hz[n][m]) {
#ifdef BY_HAND
  for (int i = 0; i < n; i++) {
    if (i > 0)
      for (int j = 0; j < m; j++) ey[i][j] -= 0.5 * (hz[i][j] - hz[i - 1][j]);
    for (int j = 1; j < m; j++) ex[i][j] -= 0.5 * (hz[i][j] - hz[i][j - 1]);
    if (i > 0)
      for (int j = 0; j < m - 1; j++)
        hz[i - 1][j] -= 0.7 * (ex[i - 1][j + 1] - ex[i - 1][j] + ey[i][j] - ey[i - 1][j]);
  }
#else
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++) ey[i][j] -= 0.5 * (hz[i][j] - hz[i - 1][j]);
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++) ex[i][j] -= 0.5 * (hz[i][j] - hz[i][j - 1]);
  for (int i = 0; i < n - 1; i++)
    for (int j = 0; j < m - 1; j++)
      hz[i][j] -= 0.7 * (ex[i][j + 1] - ex[i][j] + ey[i + 1][j] - ey[i][j]);
#endif
}

int main(void) {
  int n = g_rows, m = g_cols, steps = g_steps;
  double(*field)[n][m] = malloc(3 * sizeof *field);
  if (!field) return 1;
  for (int c = 0; c < 3; c++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) field[c][i][j] = rnd();
  double t0 = now();
  for (int s = 0; s < steps; s++) step(n, m, field[0], field[1], field[2]);
  print_seconds_since(t0);
  print_checksum(0, field, 3 * sizeof *field);
  free(field);
}
