// Background level (most frequent value) of each row of a 12-bit line-scan image, by histogram.
#include "workload.h"

volatile int g_rows = 4000, g_cols = 256, g_bins = 512, g_frames = 57;

__attribute__((noinline)) int row_modes(const uint16_t *img, int rows, int cols, int bins,
                                        int *mode) {
#ifdef BY_HAND
  int *hist = NULL;
#endif
  for (int y = 0; y < rows; y++) {
#ifdef BY_HAND
    if (!hist) hist = calloc(bins, sizeof *hist);
    else memset(hist, 0, bins * sizeof *hist);
#else
    int *hist = calloc(bins, sizeof *hist);
#endif
    if (!hist) return -1;
    for (int x = 0; x < cols; x++) {
      int b = img[y * cols + x] * bins / 4096;
      if (b >= bins) {
        free(hist);
        return -2;
      }
      hist[b]++;
    }
    int best = 0, most = 0;
    for (int b = 0; b < bins; b++)
      if (hist[b] > most) most = hist[b], best = b;
    mode[y] = best;
#ifndef BY_HAND
    free(hist);
#endif
  }
#ifdef BY_HAND
  free(hist);
#endif
  return 0;
}

int main(void) {
  int rows = g_rows, cols = g_cols, bins = g_bins, frames = g_frames;
  uint16_t *img = malloc((rows * cols + frames) * sizeof *img);
  int *mode = calloc(rows * frames, sizeof *mode);
  if (!img || !mode) return 1;
  for (int i = 0; i < rows * cols + frames; i++) img[i] = 2048 * (rnd() + rnd());
  double t0 = now();
  for (int k = 0; k < frames; k++)
    if (row_modes(img + k, rows, cols, bins, mode + k * rows)) return 1;
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(0, mode, rows * frames * sizeof *mode));
  free(img), free(mode);
  return 0;
}
