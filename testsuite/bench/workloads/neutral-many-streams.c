// Euler update of sixteen chemical species on a 64x64 patch, one loop for each: 32 streams in
// all, a power of two apart.
#include "workload.h"

volatile size_t g_cells = 4096, g_steps = 27000;

enum { O3, NO, NO2, NO3, N2O5, HNO3, OH, HO2, H2O2, CO, CH4, HCHO, SO2, NH3, PAN, DMS, SPECIES };

static void euler(size_t n, float *c, const float *rate, float dt) {
  for (size_t i = 0; i < n; i++) c[i] += dt * rate[i];
}

__attribute__((noinline)) void advance(size_t n, float *c, const float *rate, float dt) {
  euler(n, c + O3 * n, rate + O3 * n, dt);
  euler(n, c + NO * n, rate + NO * n, dt);
  euler(n, c + NO2 * n, rate + NO2 * n, dt);
  euler(n, c + NO3 * n, rate + NO3 * n, dt);
  euler(n, c + N2O5 * n, rate + N2O5 * n, dt);
  euler(n, c + HNO3 * n, rate + HNO3 * n, dt);
  euler(n, c + OH * n, rate + OH * n, dt);
  euler(n, c + HO2 * n, rate + HO2 * n, dt);
  euler(n, c + H2O2 * n, rate + H2O2 * n, dt);
  euler(n, c + CO * n, rate + CO * n, dt);
  euler(n, c + CH4 * n, rate + CH4 * n, dt);
  euler(n, c + HCHO * n, rate + HCHO * n, dt);
  euler(n, c + SO2 * n, rate + SO2 * n, dt);
  euler(n, c + NH3 * n, rate + NH3 * n, dt);
  euler(n, c + PAN * n, rate + PAN * n, dt);
  euler(n, c + DMS * n, rate + DMS * n, dt);
}

int main(void) {
  size_t n = g_cells, steps = g_steps, bytes = SPECIES * n * sizeof(float);
  float *c = malloc(bytes), *rate = malloc(bytes);
  if (!c || !rate) return 1;
  for (size_t i = 0; i < SPECIES * n; i++) c[i] = 1 + rnd(), rate[i] = rnd() - 0.5;
  double t0 = now();
  for (size_t k = 0; k < steps; k++) advance(n, c, rate, 1e-4f);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(0, c, bytes));
  free(c), free(rate);
  return 0;
}
