// A refusal names the scalar or the array that stands in the way.
// expect: compiles

double total(int n, const double *a) {
  double sum = 0;
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) sum += a[y * n + x]; // remark: a scalar, .*, for 'sum'
  return sum;
}

// No element is stored twice, but the index hides that.
void pack(int n, const double *a, double *restrict packed) {
  int count = 0;
  for (int x = 0; x < n; x++)
    for (int y = 0; y <= x; y++) packed[count++] = a[y * n + x]; // remark: (an index is not linear.*'packed'|a scalar.*'count')
}

void gather(int n, double *a, const double *table, const int *at) {
  for (int x = 0; x < n; x++)
    for (int y = 0; y < n; y++) a[y * n + x] = table[at[y * n + x]]; // remark: arrays may overlap.*'table'
}
