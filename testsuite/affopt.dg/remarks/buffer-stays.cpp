// Why a buffer stays on the heap, or in its loop.
// expect: compiles
#include <stdlib.h>

int aligned(int i) {
  int *p = (int *)aligned_alloc(512, 512); // remark: missed: affopt-stack: the buffer's alignment is too large
  for (int k = 0; k < 128; k++) p[k] = k * i;
  int result = p[i];
  free(p);
  return result;
}

void take(void *) noexcept;
void handed_on(int n) {
  for (int i = 0; i < n; i++)
    take(malloc(100)); // remark: missed: affopt-hoist: the buffer is not visibly freed
}

// The destructor finds the buffer in an object that lives for one iteration.
struct holder {
  int *p;
  __attribute__((noinline)) ~holder() { free(p); }
};
int held(int n, int m) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    holder h{(int *)malloc(m * sizeof(int))}; // remark: missed: affopt-hoist: the call that frees the buffer cannot be moved
    for (int k = 0; k < m; k++) h.p[k] = k * i;
    sum += h.p[i];
  }
  return sum;
}

void two_results(int n, const int *a, int **x, int **y) {
  int *t = new int[n];
  for (int i = 0; i < n; i++) t[i] = a[i] + 1; // remark: missed: affopt-forward: more than one buffer from operator new
  int *p = new int[n], *q = new int[n];
  for (int i = 0; i < n; i++) p[i] = t[i] * 2, q[i] = t[i] * 3;
  delete[] t;
  *x = p, *y = q;
}
