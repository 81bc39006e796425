// Accumulates a power spectrum; the interleaved bins are first split into real and imaginary planes.
#include "workload.h"

volatile int g_bins = 16384, g_frames = 16000;

__attribute__((noinline)) int accumulate_power(int n, const float *bins, float *power) {
#ifdef BY_HAND
  for (int i = 0; i < n; i++)
    power[i] += bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
  return 0;
#else
  int status = -1;
  float *re = malloc(n * sizeof *re), *im = malloc(n * sizeof *im);
  if (!re || !im) goto done;
  for (int i = 0; i < n; i++) re[i] = bins[2 * i];
  for (int i = 0; i < n; i++) im[i] = bins[2 * i + 1];
  for (int i = 0; i < n; i++) power[i] += re[i] * re[i] + im[i] * im[i];
  status = 0;
done:
  free(re), free(im);
  return status;
#endif
}

int main(void) {
  int n = g_bins, frames = g_frames, status = 0;
  float *bins = malloc((2 * n + 64) * sizeof *bins), *power = calloc(n, sizeof *power);
  if (!bins || !power) abort();
  for (int i = 0; i < 2 * n + 64; i++) bins[i] = rnd() - 0.5;
  double t0 = now();
  for (int f = 0; f < frames; f++) status |= accumulate_power(n, bins + f % 8 * 8, power);
  print_seconds_since(t0);
  print_checksum(status, power, n * sizeof *power);
  free(bins), free(power);
}
