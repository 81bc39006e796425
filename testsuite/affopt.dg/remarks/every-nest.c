// Each nest gets a remark, also where no loop of its function can change.
// expect: compiles
#include <setjmp.h>

__attribute__((cold)) void seldom(int n, float *a) {
  for (int x = 0; x < n; x++) // remark: missed: affopt-reorder: the loop is rarely run
    for (int y = 0; y < n; y++) a[y * n + x] *= 2; // no-remark: affopt
}

jmp_buf recovery;
void recovers(int n, float *a) {
  if (setjmp(recovery)) return;
  for (int x = 0; x < n; x++) // remark: missed: affopt-reorder: the function uses setjmp
    for (int y = 0; y < n; y++) a[y * n + x] *= 2;
}

__attribute__((optimize("trapv"))) void traps(int n, float *a) {
  for (int x = 0; x < n; x++) // remark: missed: affopt-reorder: under -ftrapv
    for (int y = 0; y < n; y++) a[y * n + x] *= 2;
}

// The call explains the outer loop, but not the nest in it.
int next_frame(void);
void frames(int n, int *a) {
  while (next_frame()) // remark: missed: affopt-reorder: the loop calls
    for (int y = 0; y < n; y++) // remark: missed: affopt-reorder: no other order
      for (int x = 0; x < n; x++) a[y * n + x] = 1000 / a[y * n + x];
}

// No change was weighed, so none was found too slow.
void cleared_rows(int n, float **a) {
  for (int y = 0; y < n; y++) // remark: missed: affopt-reorder: no other order
    for (int x = 0; x < n; x++) a[y][x] = 0;
}
// no-remark: would be no faster
