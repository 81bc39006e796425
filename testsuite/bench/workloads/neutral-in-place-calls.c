// A two-stage filter whose caller always works in place on blocks of 48, so that a test for
// overlap is paid on every call and never passes.
#include "workload.h"

volatile int g_block = 48, g_calls = 5000000;

__attribute__((noinline)) void two_stages(int n, const float *in, float *middle, float *out,
                                          const float *weight) {
  for (int i = 0; i < n; i++) middle[i] = 0.5f * in[i] + weight[i];
  for (int i = 0; i < n; i++) out[i] = 0.25f * middle[i] - weight[i];
}

int main(void) {
  int n = g_block, calls = g_calls;
  float *data = malloc(65 * n * sizeof *data);
  if (!data) return 1;
  for (int i = 0; i < 65 * n; i++) data[i] = rnd();
  double t0 = now();
  for (int c = 0; c < calls; c++) {
    float *block = data + c % 64 * n;
    two_stages(n, block, block, block, data + 64 * n);
  }
  print_seconds_since(t0);
  print_checksum(0, data, 65 * n * sizeof *data);
  free(data);
}
