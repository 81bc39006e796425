// An inner counter that is flipped does not alternate with the time steps.
#include <stdio.h>
enum { N = 2048, M = 512 };
static double a[N][M], b[N][M];

__attribute__((noipa)) static void f(int steps, int n, double (*u)[M], double (*v)[M]) {
  for (int t = 0; t < steps; t++) {
    for (int y = 1; y < n - 1; y++)
      for (int x = 0; x < M; x++) v[y][x] = 0.25 * (u[y - 1][x] + u[y + 1][x]) + 0.5 * u[y][x ^ 1];
    double (*old)[M] = u;
    u = v, v = old;
  }
}

int main(void) {
  for (int y = 0; y < N; y++)
    for (int x = 0; x < M; x++) a[y][x] = x;
  f(16, N, a, b);
  printf("%g %g\n", a[100][0], a[100][1]);
}
