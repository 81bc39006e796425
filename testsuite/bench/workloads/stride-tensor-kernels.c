// Leaky recurrent state update on [batch][time][feature] tensors held in strided descriptors.
#include "workload.h"

volatile long g_batch = 8, g_time = 32, g_features = 48, g_steps = 50000;

typedef struct { float *base; long offset, sizes[3], strides[3]; } tensor;

#ifdef BY_HAND
#define AT(t, i, j, k) (t)->base[((i) * (t)->sizes[1] + (j)) * (t)->sizes[2] + (k)]
#else
#define AT(t, i, j, k) \
  (t)->base[(t)->offset + (i) * (t)->strides[0] + (j) * (t)->strides[1] + (k) * (t)->strides[2]]
#endif

static tensor tensor_new(long a, long b, long c) {
  tensor t = {calloc(a * b * c, sizeof(float)), 0, {a, b, c}, {b * c, c, 1}};
  return t;
}

__attribute__((noinline)) static void load(tensor *out, const float *from) {
  for (long i = 0; i < out->sizes[0]; i++)
    for (long j = 0; j < out->sizes[1]; j++)
      for (long k = 0; k < out->sizes[2]; k++) AT(out, i, j, k) = *from++;
}

__attribute__((noinline)) static void mul(tensor *out, const tensor *a, const tensor *b) {
  for (long i = 0; i < out->sizes[0]; i++)
    for (long j = 0; j < out->sizes[1]; j++)
      for (long k = 0; k < out->sizes[2]; k++) AT(out, i, j, k) = AT(a, i, j, k) * AT(b, i, j, k);
}

__attribute__((noinline)) static void add(tensor *out, const tensor *a, const tensor *b) {
  for (long i = 0; i < out->sizes[0]; i++)
    for (long j = 0; j < out->sizes[1]; j++)
      for (long k = 0; k < out->sizes[2]; k++) AT(out, i, j, k) = AT(a, i, j, k) + AT(b, i, j, k);
}

__attribute__((noinline)) float *run(long b, long t, long f, const float *data, long steps) {
  tensor x = tensor_new(b, t, f), gate = tensor_new(b, t, f);
  tensor state = tensor_new(b, t, f), kept = tensor_new(b, t, f);
  if (!x.base || !gate.base || !state.base || !kept.base) {
    free(x.base), free(gate.base), free(state.base), free(kept.base);
    return NULL;
  }
  load(&x, data);
  load(&gate, data + b * t * f);
  for (long s = 0; s < steps; s++) {
    mul(&kept, &state, &gate);
    add(&state, &kept, &x);
  }
  free(x.base), free(gate.base), free(kept.base);
  return state.base;
}

int main(void) {
  long b = g_batch, t = g_time, f = g_features, n = b * t * f;
  float *data = malloc(2 * n * sizeof *data);
  if (!data) return 1;
  for (long i = 0; i < 2 * n; i++) data[i] = 1 - 1e-4 * rnd();
  double t0 = now();
  float *state = run(b, t, f, data, g_steps);
  fprintf(stderr, "seconds: %.6f\n", now() - t0);
  if (!state) return 1;
  printf("%016llx\n", (unsigned long long)hash(0, state, n * sizeof *state));
  free(data), free(state);
  return 0;
}
