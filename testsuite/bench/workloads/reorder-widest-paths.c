// Widest paths between all pairs, in place: row k and column k are read while they are written.
#include "workload.h"

KERNEL void widest(int n, float *w) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) {
#ifdef BY_HAND
      // Only the element at j = k can change what the others read, so the row is split there.
      int ends[3] = {k, k + 1, n};
      for (int part = 0, j = 0; part < 3; part++) {
        float first = w[i * n + k];
#pragma GCC ivdep
        for (; j < ends[part]; j++) {
          float through = first < w[k * n + j] ? first : w[k * n + j];
          w[i * n + j] = w[i * n + j] > through ? w[i * n + j] : through;
        }
      }
#else
      for (int j = 0; j < n; j++) {
        float through = w[i * n + k] < w[k * n + j] ? w[i * n + k] : w[k * n + j];
        w[i * n + j] = w[i * n + j] > through ? w[i * n + j] : through;
      }
#endif
    }
}

int main(void) {
  int n = unknown(780);
  float *w = floats(n * n);
  double start = now();
  widest(n, w);
  print_seconds_since(start);
  print_checksum(0, w, sizeof *w * n * n);
}
