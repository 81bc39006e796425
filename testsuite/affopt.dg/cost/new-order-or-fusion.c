// Fused, the two products would still wait on one sum at a time.
// expect: compiles
void products(int m, int n, const double *a, const double *p, const double *r, double *q, double *s) {
  for (int i = 0; i < m; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += a[i * n + j] * p[j]; // remark: optimized: affopt-reorder: .*side by side
    q[i] = sum;
  }
  for (int j = 0; j < n; j++) s[j] = 0;
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) s[j] += a[i * n + j] * r[i];
}
