// The guard loads no entry that was read before a call, nor any in a gap between those in use.
// want: reorder
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static long page;

__attribute__((noipa)) void trim(double **t, int n) { mprotect(t + n, page, PROT_NONE); }

__attribute__((noipa)) void subtract_last(double **t, int n, int m) {
  double *last = t[n];
  trim(t, n);
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) t[i][j] -= last[j];
}

__attribute__((noipa)) void add_later(double **t, long k, int n, int m) {
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++) t[i][j] += t[k + i][j];
}

int main(void) {
  page = sysconf(_SC_PAGESIZE);
  int n = page / sizeof(double *);
  double **t = mmap(0, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int i = 0; i < 3 * n; i++) (t[i] = calloc(300, sizeof(double)))[5] = i;
  add_later(t, n, n, 300);
  subtract_last(t, n, 300);
  add_later(t, 2 * n, n, 300);
  printf("%g\n", t[3][5]);
}
