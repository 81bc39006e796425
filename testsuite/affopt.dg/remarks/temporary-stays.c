// Why a temporary array stays in memory.
// expect: compiles
#include <stdlib.h>

// The last element is written before a call, and so apart from the loops.
void checkpoint(void);
void padded(int n, const int *a, int *b) {
  int *t = malloc((n + 1) * sizeof *t);
  t[n] = 0;
  checkpoint();
  for (int i = 0; i < n; i++) t[i] = a[i] + 1; // remark: missed: affopt-forward: the loops read elements of the temporary that they have not written
  for (int i = 0; i < n; i++) b[i] = t[i] + t[i + 1];
  free(t);
}

// The last loop starts with the element that is written last.
void reversed_sums(int n, int *a, int *b) {
  int *t = malloc(n * sizeof *t);
  int sum = 0;
  for (int i = 0; i < n; i++) t[i] = sum += a[i]; // remark: missed: affopt-forward: the elements of the temporary live too long
  for (int i = 0; i < n; i++) b[i] += t[i];
  for (int i = 0; i < n; i++) a[i] = t[n - 1 - i];
  free(t);
}

void six_blocks(const int *a, int *b) {
  int *t = malloc(600 * sizeof *t);
  for (int i = 0; i < 100; i++) t[i] = a[i + 500]; // remark: missed: affopt-forward: the loop would be cut into too many pieces
  for (int i = 100; i < 200; i++) t[i] = a[i + 300];
  for (int i = 200; i < 300; i++) t[i] = a[i + 100];
  for (int i = 300; i < 400; i++) t[i] = a[i - 100];
  for (int i = 400; i < 500; i++) t[i] = a[i - 300];
  for (int i = 500; i < 600; i++) t[i] = a[i - 500];
  for (int i = 0; i < 600; i++) b[i] += t[i];
  free(t);
}
