// Loops that could be fused, but that the cost model leaves alone.
// expect: compiles

// GCC unrolls up to 16 iterations completely.
void brief(int *a, int *b) {
  for (int i = 0; i < 18; i++) a[i] /= b[i];
  for (int i = 0; i < 18; i++) b[i] /= a[i]; // remark: missed: affopt-fuse: the loops are too short
}

// The divisions take all the time, fused or not.
void divide(int n, long long *a, long long *b) {
  for (int i = 0; i < n; i++) a[i] = 1000 / (1000 / (1000 / (1000 / a[i])));
  for (int i = 0; i < n; i++) // remark: missed: affopt-fuse: the changed loops would be no faster
    b[i] = a[i] / (1000 / (1000 / (1000 / b[i])));
}

void seldom(int n, int *a, int *b, int wanted) {
  if (__builtin_expect_with_probability(wanted, 0, 0.995)) {
    for (int i = 0; i < n; i++) a[i] += i;
    for (int i = 0; i < n; i++) b[i] += a[i]; // remark: missed: affopt-fuse: a second copy of the loops
  }
}
