// A call that takes a local's address is still a tail call if the callee is seen to ignore it.
#include <stdio.h>
#include <stdlib.h>
long total;
void odd(long left, int n, const int *why);
__attribute__((noinline)) void even(long left, int n) {
  int why = 1;
  int *t = malloc(n * sizeof *t);
  if (!t) abort();
  for (int i = 0; i < n; i++) t[i] = i ^ left;
  for (int i = 0; i < n; i++) total += t[t[i] & 7];
  free(t);
  odd(left - 1, n, &why);
}
__attribute__((noinline)) void odd(long left, int n, const int *why) {
  if (left > 0) even(left - 1, n);
}
int main(int argc, char **argv) { even(10000000, 15 + argc); printf("%ld\n", total); }
