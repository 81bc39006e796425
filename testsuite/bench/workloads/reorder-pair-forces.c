// All-pairs forces on an array of structs: the sums keep their order, so only the outer loop can vectorise.
#include "workload.h"

struct body {
  float x, y, z, charge;
};

KERNEL void forces(int n, const struct body *bodies, float *fx, float *fy, float *fz) {
  int i = 0;
#ifdef BY_HAND
  typedef float four __attribute__((vector_size(16)));
  for (; i + 4 <= n; i += 4) {
    four x, y, z, sx = {0}, sy = {0}, sz = {0};
    for (int v = 0; v < 4; v++) x[v] = bodies[i + v].x, y[v] = bodies[i + v].y, z[v] = bodies[i + v].z;
    for (int j = 0; j < n; j++) {
      four dx = bodies[j].x - x, dy = bodies[j].y - y, dz = bodies[j].z - z;
      four r2 = dx * dx + dy * dy + dz * dz + 0.01f, push = bodies[j].charge / (r2 * r2);
      sx += push * dx, sy += push * dy, sz += push * dz;
    }
    for (int v = 0; v < 4; v++) fx[i + v] = sx[v], fy[i + v] = sy[v], fz[i + v] = sz[v];
  }
#endif
  for (; i < n; i++) {
    float sx = 0, sy = 0, sz = 0;
    for (int j = 0; j < n; j++) {
      float dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y, dz = bodies[j].z - bodies[i].z;
      float r2 = dx * dx + dy * dy + dz * dz + 0.01f, push = bodies[j].charge / (r2 * r2);
      sx += push * dx, sy += push * dy, sz += push * dz;
    }
    fx[i] = sx, fy[i] = sy, fz[i] = sz;
  }
}

int main(void) {
  int n = unknown(3001);
  struct body *bodies = malloc(n * sizeof *bodies);
  for (int i = 0; i < n; i++) {
    bodies[i].x = rnd();
    bodies[i].y = rnd();
    bodies[i].z = rnd();
    bodies[i].charge = rnd();
  }
  float *f = floats(3 * n);
  double start = now();
  for (int round = 0; round < 16; round++) forces(n, bodies, f, f + n, f + 2 * n);
  print_seconds_since(start);
  print_checksum(0, f, sizeof *f * 3 * n);
}
