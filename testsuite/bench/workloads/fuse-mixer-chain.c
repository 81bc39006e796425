// Mixes a track into a bus, applies gain and converts to 16 bits, with pointer-walking helpers.
#include "workload.h"

volatile size_t g_frames = 6000000, g_rounds = 30;

static inline int16_t to_pcm(float x) { return (int16_t)(int)(x * 8000.0f); }

#ifndef BY_HAND
static void mix(float *bus, const float *track, size_t n, float level) {
  while (n--) *bus++ += level * *track++;
}

static void amplify(float *p, const float *end, float gain) {
  for (; p != end; p++) *p *= gain;
}

static void convert(int16_t *out, const float *in, size_t n) {
  for (size_t i = 0; i < n; i++) out[i] = to_pcm(in[i]);
}
#endif

__attribute__((noinline)) void render(int16_t *pcm, float *bus, const float *track, size_t n,
                                      float level, float gain) {
#ifdef BY_HAND
  for (size_t i = 0; i < n; i++) {
    bus[i] = (bus[i] + level * track[i]) * gain;
    pcm[i] = to_pcm(bus[i]);
  }
#else
  mix(bus, track, n, level);
  amplify(bus, bus + n, gain);
  convert(pcm, bus, n);
#endif
}

int main(void) {
  size_t n = g_frames, rounds = g_rounds;
  float *bus = malloc(n * sizeof *bus), *track = malloc(n * sizeof *track);
  int16_t *pcm = malloc(n * sizeof *pcm);
  if (!bus || !track || !pcm) abort();
  for (size_t i = 0; i < n; i++) bus[i] = rnd(), track[i] = rnd() - 0.5, pcm[i] = 1;
  double t0 = now();
  for (size_t r = 0; r < rounds; r++) render(pcm, bus, track, n, 0.3f + 0.01f * r, 0.8f);
  print_seconds_since(t0);
  print_checksum(0, pcm, n * sizeof *pcm);
  free(bus), free(track), free(pcm);
}
