// Adds 8-bit quantised updates to a model's weights, by way of a std::vector of floats.
#include "workload.h"
#include <vector>

volatile int g_weights = 300000, g_updates = 1500;

__attribute__((noinline)) void apply(std::vector<float> &weights, const std::vector<int8_t> &update,
                                     float scale, float decay) {
#ifdef BY_HAND
  for (size_t i = 0; i < update.size(); i++) weights[i] = decay * weights[i] + scale * update[i];
#else
  std::vector<float> delta(update.size());
  for (size_t i = 0; i < update.size(); i++) delta[i] = scale * update[i];
  for (size_t i = 0; i < delta.size(); i++) weights[i] = decay * weights[i] + delta[i];
#endif
}

int main() {
  int n = g_weights, updates = g_updates;
  std::vector<float> weights(n, 1);
  std::vector<int8_t> update(n);
  for (int8_t &u : update) u = int8_t(255 * rnd() - 127);
  double t0 = now();
  for (int k = 0; k < updates; k++) apply(weights, update, 0.001f * float(k % 7), 0.999f);
  print_seconds_since(t0);
  print_checksum(0, weights.data(), n * sizeof(float));
}
