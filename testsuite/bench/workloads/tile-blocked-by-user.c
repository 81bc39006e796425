// An integer matrix product that its author blocked by hand, with the sum innermost in each block.
#include "workload.h"

volatile int g_n = 512, g_rounds = 2;

enum { BLOCK = 32 };

#ifdef BY_HAND
static int apart(const void *a, const void *b, size_t bytes) {
  return (uintptr_t)a + bytes <= (uintptr_t)b || (uintptr_t)b + bytes <= (uintptr_t)a;
}
#endif

__attribute__((noinline)) void add_block(int pitch, const int *left, const int *right, int *out) {
#ifdef BY_HAND
  size_t bytes = ((size_t)(BLOCK - 1) * pitch + BLOCK) * sizeof *out;
  if (pitch >= BLOCK && apart(out, left, bytes) && apart(out, right, bytes)) {
    for (int row = 0; row < BLOCK; row++)
      for (int term = 0; term < BLOCK; term++) {
        int factor = left[row * pitch + term];
#pragma GCC ivdep
        for (int col = 0; col < BLOCK; col++) out[row * pitch + col] += factor * right[term * pitch + col];
      }
    return;
  }
#endif
  for (int row = 0; row < BLOCK; row++)
    for (int col = 0; col < BLOCK; col++)
      for (int term = 0; term < BLOCK; term++)
        out[row * pitch + col] += left[row * pitch + term] * right[term * pitch + col];
}

int main(void) {
  int n = g_n, rounds = g_rounds;
  size_t bytes = (size_t)n * n * sizeof(int);
  int *a = malloc(bytes), *b = malloc(bytes), *c = calloc(1, bytes);
  if (!a || !b || !c) return 1;
  for (int i = 0; i < n * n; i++) a[i] = 100 * rnd(), b[i] = 100 * rnd();
  double t0 = now();
  for (int r = 0; r < rounds; r++)
    for (int i = 0; i < n; i += BLOCK)
      for (int j = 0; j < n; j += BLOCK)
        for (int k = 0; k < n; k += BLOCK) add_block(n, a + i * n + k, b + k * n + j, c + i * n + j);
  print_seconds_since(t0);
  printf("%016llx\n", (unsigned long long)hash(0, c, bytes));
  free(a), free(b), free(c);
  return 0;
}
