// Why loops that can be analysed stay apart.
// expect: compiles

void unrelated(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] += i;
  for (int i = 0; i < n; i++) b[i] += i; // remark: missed: affopt-fuse: the loop shares no data
}

void subtract_sum(int n, int *a) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += a[i];
  for (int i = 0; i < n; i++) a[i] -= sum; // remark: missed: affopt-fuse: the loop needs the final result
}

// The copy needs the first loop's last element, and the second loop starts with it.
void periodic(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] += i;
  a[0] = a[n - 1];
  for (int i = 0; i < n; i++) b[i] += a[i]; // remark: missed: affopt-fuse: the code between the loops
}

void three_starts(int k, int l, int m, int n, int *a, int *b, int *c) {
  for (int i = k; i < n; i++) a[i] += i;
  for (int i = l; i < n; i++) b[i] += a[i];
  for (int i = m; i < n; i++) c[i] += a[i] + b[i]; // remark: missed: affopt-fuse: the loops have too many different bounds
}

// Each row is twice as long as the step to the next.
void long_rows(int n, int w, int *a, int *b) {
  for (int y = 0; y < n; y++) // remark: missed: affopt-stride: the rows of the array may overlap
    for (int x = 0; x < 2 * w; x++) a[y * w + x] += x;
  for (int y = 0; y < n; y++)
    for (int x = 0; x < 2 * w; x++) b[y * w + x] += a[y * w + x];
}
