// A convolution layer whose kernel size is known only at run time, one output pixel at a time.
#include "workload.h"

struct layer {
  int in, out, height, width, size;
  float *weight, *bias;
};

KERNEL void convolve(const struct layer *l, const float *in, float *out) {
  int oh = l->height - l->size + 1, ow = l->width - l->size + 1;
#ifdef BY_HAND
  for (int o = 0; o < l->out; o++)
    for (int y = 0; y < oh; y++) {
      float *restrict row = out + (o * oh + y) * ow;
      for (int x = 0; x < ow; x++) row[x] = l->bias[o];
      for (int c = 0; c < l->in; c++)
        for (int dy = 0; dy < l->size; dy++)
          for (int dx = 0; dx < l->size; dx++) {
            float w = l->weight[((o * l->in + c) * l->size + dy) * l->size + dx];
            const float *restrict source = in + (c * l->height + y + dy) * l->width + dx;
#pragma GCC ivdep
            for (int x = 0; x < ow; x++) row[x] += w * source[x];
          }
    }
#else
  for (int o = 0; o < l->out; o++)
    for (int y = 0; y < oh; y++)
      for (int x = 0; x < ow; x++) {
        float sum = l->bias[o];
        for (int c = 0; c < l->in; c++)
          for (int dy = 0; dy < l->size; dy++)
            for (int dx = 0; dx < l->size; dx++)
              sum += l->weight[((o * l->in + c) * l->size + dy) * l->size + dx] *
                     in[(c * l->height + y + dy) * l->width + x + dx];
        out[(o * oh + y) * ow + x] = sum;
      }
#endif
}

int main(void) {
  struct layer l = {16, 32, 114, 114, unknown(5), floats(16 * 32 * 25), floats(32)};
  float *in = floats(16 * 114 * 114), *out = floats(32 * 110 * 110);
  double start = now();
  for (int round = 0; round < 2; round++) convolve(&l, in, out);
  print_seconds_since(start);
  print_checksum(0, out, sizeof *out * 32 * 110 * 110);
}
