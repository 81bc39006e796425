// A dense layer over a batch: each output is a dot product of two rows, a bias and a rectifier.
#include "workload.h"
#define REAL float
#include "product.h"

KERNEL void dense(float *out, const float *in, const float *weight, const float *bias, int batch,
                  int inputs, int outputs) {
#ifdef BY_HAND
  for (int b = 0; b < batch; b++)
    for (int o = 0; o < outputs; o++) out[b * outputs + o] = bias[o];
  add_product(batch, outputs, inputs, in, inputs, 1, weight, 1, inputs, out, outputs);
  for (int i = 0; i < batch * outputs; i++) out[i] = out[i] > 0 ? out[i] : 0;
#else
  for (int b = 0; b < batch; b++) {
    const float *sample = in + b * inputs;
    for (int o = 0; o < outputs; o++) {
      const float *row = weight + o * inputs;
      float value = bias[o];
      for (int i = 0; i < inputs; i++) value += sample[i] * row[i];
      out[b * outputs + o] = value > 0 ? value : 0;
    }
  }
#endif
}

int main(void) {
  int batch = unknown(128), inputs = unknown(784), outputs = unknown(500);
  float *in = floats(batch * inputs), *weight = floats(outputs * inputs), *bias = floats(outputs);
  float *out = floats(batch * outputs);
  double start = now();
  for (int round = 0; round < 6; round++) dense(out, in, weight, bias, batch, inputs, outputs);
  print_seconds_since(start);
  print_checksum(0, out, sizeof *out * batch * outputs);
}
