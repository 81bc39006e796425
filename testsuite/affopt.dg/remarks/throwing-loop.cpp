// With this flag, any access through a pointer may throw.
// expect: compiles
// flags: -fnon-call-exceptions

bool add(int n, int *a, int *b) {
  try {
    for (int i = 0; i < n; i++) a[i] += i;
    for (int i = 0; i < n; i++) b[i] += a[i]; // remark: missed: affopt-fuse: the loop may throw
  } catch (...) {
    return false;
  }
  return true;
}
