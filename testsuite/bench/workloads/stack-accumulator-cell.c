// Resamples audio with a short FIR; each frame is summed in a buffer of one cell per channel (mono).
#include "workload.h"

volatile int g_frames = 96000, g_channels = 1, g_taps = 8, g_rounds = 210;

static void accumulate(double *acc, const float *frame, int channels, double weight) {
  for (int c = 0; c < channels; c++) acc[c] += weight * frame[c];
}

__attribute__((noinline)) int decimate(const float *in, int frames, int channels,
                                       const double *fir, int taps, float *out) {
  for (int i = 0; 2 * i + taps <= frames; i++) {
#ifdef BY_HAND
    double small[16], *acc = (size_t)channels <= 16 ? small : malloc(channels * sizeof *acc);
#else
    double *acc = malloc(channels * sizeof *acc);
#endif
    if (!acc) return -1;
    for (int c = 0; c < channels; c++) acc[c] = fir[0] * in[2 * i * channels + c];
    for (int k = 1; k < taps; k++) accumulate(acc, in + (2 * i + k) * channels, channels, fir[k]);
    for (int c = 0; c < channels; c++) out[i * channels + c] = acc[c];
#ifdef BY_HAND
    if (acc == small) continue;
#endif
    free(acc);
  }
  return 0;
}

int main(void) {
  int frames = g_frames, channels = g_channels, taps = g_taps, rounds = g_rounds;
  size_t n = (size_t)frames * channels;
  float *in = malloc((n + rounds) * sizeof *in), *out = calloc(n / 2, sizeof *out);
  double *fir = malloc(taps * sizeof *fir), seconds = 0;
  if (!in || !out || !fir) return 1;
  for (size_t i = 0; i < n + rounds; i++) in[i] = rnd() - 0.5;
  for (int k = 0; k < taps; k++) fir[k] = (k + 1.0) * (taps - k) / 120;
  uint64_t sum = 0;
  for (int r = 0; r < rounds; r++) {
    double t0 = now();
    if (decimate(in + r, frames, channels, fir, taps, out)) return 1;
    seconds += now() - t0;
    sum = hash(sum, out, n / 2 * sizeof *out);
  }
  fprintf(stderr, "seconds: %.6f\n", seconds);
  printf("%016llx\n", (unsigned long long)sum);
  free(in), free(out), free(fir);
  return 0;
}
