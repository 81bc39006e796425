// Rigid-body bookkeeping, one body at a time, in a run-time number of dimensions (two): four
// very short loops over eight unrelated pointers.
#include "workload.h"

volatile int g_dim = 2, g_bodies = 200, g_steps = 160000;

__attribute__((noinline)) void move_body(int dim, double *pos, double *vel, double *angle,
                                         double *spin, const double *force, const double *torque,
                                         const double *wind, const double *inertia, double dt) {
  for (int i = 0; i < dim; i++) vel[i] += dt * force[i];
  for (int i = 0; i < dim; i++) spin[i] += dt * torque[i] * inertia[i];
  for (int i = 0; i < dim; i++) pos[i] += dt * (vel[i] + wind[i]);
  for (int i = 0; i < dim; i++) angle[i] += dt * spin[i];
}

int main(void) {
  int dim = g_dim, bodies = g_bodies, steps = g_steps, n = dim * bodies;
  double *s = malloc(8 * n * sizeof *s);
  if (!s) return 1;
  for (int i = 0; i < 8 * n; i++) s[i] = rnd() - 0.5;
  double t0 = now();
  for (int k = 0; k < steps; k++)
    for (double *p = s; p < s + n; p += dim)
      move_body(dim, p, p + n, p + 2 * n, p + 3 * n, p + 4 * n, p + 5 * n, p + 6 * n, p + 7 * n,
                1e-4);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(0, s, 8 * n * sizeof *s));
  free(s);
  return 0;
}
