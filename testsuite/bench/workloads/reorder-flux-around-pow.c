// Face fluxes of a gas: a 4-point reconstruction of four fields through small local arrays, divisions,
// and one pow, with the sizes in globals; then their difference. By hand: split the row round the call.
#include <math.h>
#include "workload.h"

enum { FIELDS = 4, MAX_W = 512 };
volatile int g_w = 200, g_h = 100, g_reps = 300;
int w, h;
double *base_mass, *base_heat;

#define GAS(f, y, x) gas[(f) * (h + 4) * (w + 4) + ((y) + 2) * (w + 4) + (x)]
#define FACE(f, y, x) face[(f) * (h + 1) * (w + 1) + (y) * (w + 1) + (x)]

#ifdef BY_HAND
static int apart(const void *a, size_t na, const void *b, size_t nb) {
  return (uintptr_t)a + na <= (uintptr_t)b || (uintptr_t)b + nb <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) void rates(double *gas, double *face, double *rate, double damp) {
#ifdef BY_HAND
  size_t bytes = 8ul * FIELDS * (h + 1) * (w + 1);
  if (w < MAX_W && apart(face, bytes, gas, 8ul * FIELDS * (h + 4) * (w + 4)) &&
      apart(face, bytes, base_mass, 8ul * h) && apart(face, bytes, base_heat, 8ul * h))
    for (int y = 0; y < h; y++) {
      double press[MAX_W], part[MAX_W], rough1[MAX_W];
#pragma GCC ivdep
      for (int x = 0; x <= w; x++) {
        double mid[FIELDS], rough[FIELDS];
#pragma GCC unroll 4
        for (int f = 0; f < FIELDS; f++) {
          const double *c = &GAS(f, y, x);
          mid[f] = 7 * c[1] / 12 - c[0] / 12 + 7 * c[2] / 12 - c[3] / 12;
          rough[f] = 3 * c[1] - c[0] - 3 * c[2] + c[3];
        }
        double m = mid[0] + base_mass[y], a = mid[1] / m, b = mid[2] / m, t = (mid[3] + base_heat[y]) / m;
        press[x] = m * t, part[x] = m * a * a, rough1[x] = rough[1];
        FACE(0, y, x) = m * a - damp * rough[0];
        FACE(2, y, x) = m * a * b - damp * rough[2];
        FACE(3, y, x) = m * a * t - damp * rough[3];
      }
      for (int x = 0; x <= w; x++) press[x] = pow(press[x], 1.4);
      for (int x = 0; x <= w; x++) FACE(1, y, x) = part[x] + 27.5 * press[x] - damp * rough1[x];
    }
  else
#endif
    for (int y = 0; y < h; y++)
      for (int x = 0; x <= w; x++) {
        double c[4], mid[FIELDS], rough[FIELDS];
        for (int f = 0; f < FIELDS; f++) {
          for (int k = 0; k < 4; k++) c[k] = GAS(f, y, x + k);
          mid[f] = 7 * c[1] / 12 - c[0] / 12 + 7 * c[2] / 12 - c[3] / 12;
          rough[f] = 3 * c[1] - c[0] - 3 * c[2] + c[3];
        }
        double m = mid[0] + base_mass[y], a = mid[1] / m, b = mid[2] / m, t = (mid[3] + base_heat[y]) / m;
        double p = 27.5 * pow(m * t, 1.4);
        FACE(0, y, x) = m * a - damp * rough[0];
        FACE(1, y, x) = m * a * a + p - damp * rough[1];
        FACE(2, y, x) = m * a * b - damp * rough[2];
        FACE(3, y, x) = m * a * t - damp * rough[3];
      }
  for (int f = 0; f < FIELDS; f++)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) rate[f * h * w + y * w + x] = (FACE(f, y, x) - FACE(f, y, x + 1)) / 100;
}

int main(void) {
  w = g_w, h = g_h;
  int n = FIELDS * (w + 4) * (h + 4), reps = g_reps;
  double *gas = calloc(n, 8), *face = calloc(n, 8), *rate = calloc(n, 8);
  base_mass = calloc(h, 8), base_heat = calloc(h, 8);
  if (!gas || !face || !rate || !base_mass || !base_heat) return 1;
  for (int i = 0; i < n; i++) gas[i] = 0.1 * rnd();
  for (int y = 0; y < h; y++) base_mass[y] = 1 + rnd(), base_heat[y] = 300 + rnd();
  double t0 = now();
  for (int i = 0; i < reps; i++) rates(gas, face, rate, 0.001 * i);
  print_seconds_since(t0);
  printf("%016llx\n", (unsigned long long)hash(0, rate, 8ul * n));
  free(gas), free(face), free(rate);
  return 0;
}
