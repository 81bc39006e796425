// Loops whose remarks must be true.
// expect: compiles
// levels: -O3

// There is no pragma here to blame.
void clear(int n, float *a, float *b, float *c) {
  for (int i = 0; i < n; i++) c[i] = 1;
  for (int i = 0; i < n; i++) a[i] = b[i] = 0; // no-remark: pragma
}

// The second nest reads what the first wrote, so they do share data.
void planes(int w, int h, const float *s, float *restrict f, float *restrict r) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) f[y * w + x] = s[y * w + x], f[(h + y) * w + x] = -s[y * w + x];
  for (int k = 0; k < 2; k++) // no-remark: shares no data
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) r[(k * h + y) * w + x] = 2 * f[(k * h + y) * w + x];
}

// A sparse product does not end early: its inner bounds come from memory.
double sparse(int n, const int *start, const int *col, const double *v, const double *p, double *q) {
  double d = 0;
  for (int j = 0; j < n; j++) { // remark: the bounds of an inner loop come from data
    double s = 0;
    for (int k = start[j]; k < start[j + 1]; k++) s += v[k] * p[col[k]];
    q[j] = s;
  }
  for (int j = 0; j < n; j++) d += p[j] * q[j];
  return d;
}

// A lone nest gets a remark, which names the function that stands in the way.
float lookup(float);
void translate(int n, float *g) {
  for (int x = 0; x < n; x++) // remark: missed: affopt-reorder: .*side effects .'lookup'
    for (int y = 0; y < n; y++) g[y * n + x] = lookup(g[y * n + x]);
}

void skip_zeros(int n, const double *a, const double *b, double *c) {
  for (int k = 0; k < n; k++) // remark: missed: affopt-reorder: a test of data decides
    if (a[k] != 0)
      for (int j = 0; j < n; j++) c[j] += a[k] * b[k * n + j];
}

void shade(int n, float *a) {
  for (int y = 0; y < n; y++) // remark: missed: affopt-reorder: no other order
    for (int x = 0; x < n; x++) a[y * n + x] += y;
}

void reversed(int n, float *a, float *b) {
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < n; i++) b[i] = a[n - 1 - i]; // remark: missed: affopt-fuse: the loop shares an array
}
