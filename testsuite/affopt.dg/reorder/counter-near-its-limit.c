// Several terms of each sum run at once, and a second counter's later values overflow the model.
#include <stdio.h>

__attribute__((noipa)) static void weigh(long n, const float *a, float *c) {
  for (long i = 0; i < n; i++) {
    unsigned long z = 0x7fffffffffffffff;
    float s = 0;
    for (long k = 0; k < n; k++, z += 3) s += a[i * n + k] * (float)(int)(z & 255); // remark: optimized: affopt-reorder
    c[i] = s;
  }
}

int main(void) {
  static float a[200 * 200], c[200];
  for (int i = 0; i < 200 * 200; i++) a[i] = i % 7;
  weigh(200, a, c);
  for (int i = 0; i < 200; i++) printf("%g\n", c[i]);
}
