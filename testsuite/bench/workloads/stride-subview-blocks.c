// Block motion search: sums of absolute differences between 16x16 subviews of two strided frames.
#include "workload.h"

volatile long g_h = 720, g_w = 1280, g_range = 3, g_frames = 98;

enum { BLOCK = 16 };

typedef struct { const uint8_t *base; long offset, sizes[2], strides[2]; } view;

static view whole(const uint8_t *pixels, long h, long w) {
  view v = {pixels, 0, {h, w}, {w, 1}};
  return v;
}

static view subview(view v, long y, long x, long h, long w) {
  v.offset += y * v.strides[0] + x * v.strides[1];
  v.sizes[0] = h;
  v.sizes[1] = w;
  return v;
}

__attribute__((noinline)) static int sad(const view *a, const view *b) {
  int sum = 0;
#ifdef BY_HAND
  for (long i = 0; i < BLOCK; i++)
    for (long j = 0; j < BLOCK; j++)
      sum += abs(a->base[a->offset + i * a->strides[0] + j] -
                 b->base[b->offset + i * b->strides[0] + j]);
#else
  for (long i = 0; i < a->sizes[0]; i++)
    for (long j = 0; j < a->sizes[1]; j++)
      sum += abs(a->base[a->offset + i * a->strides[0] + j * a->strides[1]] -
                 b->base[b->offset + i * b->strides[0] + j * b->strides[1]]);
#endif
  return sum;
}

__attribute__((noinline)) void search(const uint8_t *cur, const uint8_t *ref, long h, long w,
                                      long range, int *cost) {
  view a = whole(cur, h, w), b = whole(ref, h, w);
  for (long y = 0; y + BLOCK <= h; y += BLOCK)
    for (long x = 0; x + BLOCK <= w; x += BLOCK) {
      view block = subview(a, y, x, BLOCK, BLOCK);
      int best = 1 << 30;
      for (long v = y - range; v <= y + range; v++)
        for (long u = x - range; u <= x + range; u++) {
          if (v < 0 || u < 0 || v + BLOCK > h || u + BLOCK > w) continue;
          view candidate = subview(b, v, u, BLOCK, BLOCK);
          int s = sad(&block, &candidate);
          if (s < best) best = s;
        }
      *cost++ = best;
    }
}

int main(void) {
  long h = g_h, w = g_w, frames = g_frames, blocks = (h / BLOCK) * (w / BLOCK);
  uint8_t *cur = malloc(h * w), *ref = malloc(h * w + frames);
  int *cost = malloc(frames * blocks * sizeof *cost);
  if (!cur || !ref || !cost) return 1;
  for (long i = 0; i < h * w; i++) cur[i] = 256 * rnd();
  for (long i = 0; i < h * w + frames; i++) ref[i] = 256 * rnd();
  double t0 = now();
  for (long k = 0; k < frames; k++) search(cur, ref + k, h, w, g_range, cost + k * blocks);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  printf("%016llx\n", (unsigned long long)hash(0, cost, frames * blocks * sizeof *cost));
  free(cur), free(ref), free(cost);
  return 0;
}
