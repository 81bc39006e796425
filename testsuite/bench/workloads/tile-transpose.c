// The symmetric part of a large matrix whose side is a power of two.
#include "workload.h"

KERNEL void symmetrise(int n, const float *a, float *s) {
#ifdef BY_HAND
  for (int i0 = 0; i0 < n; i0 += 32)
    for (int j0 = 0; j0 < n; j0 += 32) {
      float block[32][32];
      int rows = n - i0 < 32 ? n - i0 : 32, columns = n - j0 < 32 ? n - j0 : 32;
      for (int j = 0; j < columns; j++)
        for (int i = 0; i < rows; i++) block[i][j] = a[(j0 + j) * n + i0 + i];
      for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
          s[(i0 + i) * n + j0 + j] = 0.5f * (a[(i0 + i) * n + j0 + j] + block[i][j]);
    }
#else
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) s[i * n + j] = 0.5f * (a[i * n + j] + a[j * n + i]);
#endif
}

int main(void) {
  int n = unknown(2048);
  float *a = floats(n * n), *s = floats(n * n);
  double start = now();
  for (int round = 0; round < 10; round++) symmetrise(n, a, s);
  print_seconds_since(start);
  print_checksum(0, s, sizeof *s * n * n);
}
