// Mean, energy and total variation of long sensor traces, each from a function of its own.
#include "workload.h"

volatile size_t g_samples = 2000000, g_rounds = 60;

struct summary { double mean, energy, variation; };

#ifndef BY_HAND
static double total(const double *x, size_t n) {
  double s = 0;
  for (size_t i = 0; i < n; i++) s += x[i];
  return s;
}

static double energy(const double *x, size_t n) {
  double s = 0;
  for (size_t i = 0; i < n; i++) s += x[i] * x[i];
  return s;
}

static double variation(const double *x, size_t n) {
  double s = 0;
  for (size_t i = 1; i < n; i++) s += __builtin_fabs(x[i] - x[i - 1]);
  return s;
}
#endif

__attribute__((noinline)) void summarise(const double *x, size_t n, struct summary *out) {
  if (n == 0) return;
#ifdef BY_HAND
  double s = 0 + x[0], e = 0 + x[0] * x[0], v = 0;
  for (size_t i = 1; i < n; i++) {
    s += x[i];
    e += x[i] * x[i];
    v += __builtin_fabs(x[i] - x[i - 1]);
  }
#else
  double s = total(x, n), e = energy(x, n), v = variation(x, n);
#endif
  *out = (struct summary){s / n, e, v};
}

int main(void) {
  size_t n = g_samples, rounds = g_rounds;
  double *x = malloc(n * sizeof *x);
  struct summary *out = calloc(rounds, sizeof *out);
  if (!x || !out) abort();
  for (size_t i = 0; i < n; i++) x[i] = rnd() - 0.5;
  double t0 = now();
  for (size_t r = 0; r < rounds; r++) summarise(x + r, n - r, out + r);
  print_seconds_since(t0);
  print_checksum(0, out, rounds * sizeof *out);
  free(x), free(out);
}
