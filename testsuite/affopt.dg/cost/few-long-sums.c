// Just enough sums to fill a strip are little work, but run side by side if they are long.
// want: reorder
// at-most: instructions 0.7
#include <stdio.h>

__attribute__((noipa)) static void energies(int blocks, int n, const float *taps, float *energy) {
  for (int b = 0; b < blocks; b++) {
    float e = 1;
    for (int i = 0; i < n; i++) e += taps[b * n + i] * taps[b * n + i];
    energy[b] = e;
  }
}

int main(void) {
  static float taps[8 * 256], energy[8];
  for (int i = 0; i < 8 * 256; i++) taps[i] = 1.0f / (1 + i % 13);
  for (int round = 0; round < 2000; round++) energies(8, 256, taps, energy);
  for (int b = 0; b < 8; b++) printf("%a\n", energy[b]);
}
