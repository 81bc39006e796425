// A store that the program might not make could race with another thread.
// expect: compiles
// args: cost-model=unlimited
// levels: -O2

void climb(int n, long *a, long *level) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
    if (a[i] > *level) *level += a[i];
}
// remark: missed: affopt-hoist: the element is stored only under a condition
