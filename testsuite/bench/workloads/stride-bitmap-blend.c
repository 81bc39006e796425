// Blends one 8-bit plane onto another through a mask; each plane is a struct with a pitch.
#include "workload.h"

volatile int g_width = 1270, g_height = 720, g_frames = 250;

struct plane { int width, height, pitch; uint8_t *pixels; };

#define AT(p, x, y) (p)->pixels[(y) * (p)->pitch + (x)]

__attribute__((noinline)) void blend(struct plane *to, const struct plane *from,
                                     const struct plane *mask) {
#ifdef BY_HAND
  struct plane to_copy = *to, from_copy = *from, mask_copy = *mask;
  to = &to_copy, from = &from_copy, mask = &mask_copy;
#endif
  for (int y = 0; y < to->height; y++)
    for (int x = 0; x < to->width; x++) {
      int alpha = AT(mask, x, y);
      AT(to, x, y) = (AT(from, x, y) * alpha + AT(to, x, y) * (255 - alpha) + 128) >> 8;
    }
}

static struct plane noise(int width, int height) {
  struct plane p = {width, height, (width + 63) / 64 * 64, NULL};
  p.pixels = malloc((size_t)p.pitch * height);
  if (!p.pixels) abort();
  for (int i = 0; i < p.pitch * height; i++) p.pixels[i] = 256 * rnd();
  return p;
}

int main(void) {
  struct plane planes[3];
  for (int i = 0; i < 3; i++) planes[i] = noise(g_width, g_height);
  double t0 = now();
  for (int f = 0; f < g_frames; f++) blend(planes, planes + 1 + f % 2, planes + 2 - f % 2);
  print_seconds_since(t0);
  print_checksum(0, planes[0].pixels, (size_t)planes[0].pitch * planes[0].height);
  for (int i = 0; i < 3; i++) free(planes[i].pixels);
}
