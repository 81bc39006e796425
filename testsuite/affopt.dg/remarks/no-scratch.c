// Each row has a sum of its own, so the cause is not a shared one.
// expect: compiles
// args: stack-limit=0
void multiply(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += a[i * n + j] * x[j]; // remark: missed: affopt-reorder: another order needs scratch
    y[i] = sum;
  }
}
