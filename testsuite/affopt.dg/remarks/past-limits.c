// Loops past the limits of the analysis and of the guard.
// expect: compiles
// levels: -O2

#define FOR(i) for (int i = 0; i < n; i++)
#define TIMES_4(X, k) X(k) X(k + 1) X(k + 2) X(k + 3)
#define TIMES_16(X, k) TIMES_4(X, k) TIMES_4(X, k + 4) TIMES_4(X, k + 8) TIMES_4(X, k + 12)
#define TIMES_64(X, k) TIMES_16(X, k) TIMES_16(X, k + 16) TIMES_16(X, k + 32) TIMES_16(X, k + 48)

void nine_deep(int n, int *a, int *b) {
  FOR(i) b[i] += i;
  FOR(i) // remark: missed: affopt-fuse: the loops are past a limit on size or depth
    FOR(j) FOR(k) FOR(l) FOR(m) FOR(o) FOR(p) FOR(q) FOR(r) a[r] += b[i] + j + k + l + m + o + p + q;
}

// Sixteen arrays that are written make 120 pairs.
void many_arrays(int n, int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h,
                 int *s, int *t, int *u, int *v, int *w, int *x, int *y, int *z) {
  FOR(i) a[i]++, b[i]++, c[i]++, d[i]++, e[i]++, f[i]++, g[i]++, h[i]++;
  FOR(i) { // remark: missed: affopt-fuse: too many arrays would have to be checked
    s[i] += a[i], t[i] += b[i], u[i] += c[i], v[i] += d[i];
    w[i] += e[i], x[i] += f[i], y[i] += g[i], z[i] += h[i];
  }
}

// The calls make each loop a group of its own.
void step_done(void);
#define STEP(k) for (int i = 1; i < n; i++) a[i] += a[i - 1]; step_done();
void many_groups(int n, int *a) {
  TIMES_64(STEP, 0) // remark: missed: affopt-fuse: the function is past the limit on groups
}

// Each pair of the 128 updates has to be tested for a dependence.
#define UPDATE(k) a[64 * i + 3 * (k)][j + k] += k + 1;
void many_dependences(int n, int (*a)[1000]) {
  FOR(j) // remark: missed: affopt-reorder: analysing the loops would take too long
    FOR(i) { TIMES_64(UPDATE, 0) TIMES_64(UPDATE, 64) }
}
