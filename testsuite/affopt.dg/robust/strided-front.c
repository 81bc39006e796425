// isl gives the front of these time tiles a dimension of its own.
// expect: compiles
void f(int steps, int n, int m, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    for (int y = 1; y < n - 1; y++)
      if (y == t)
        for (int x = 0; x < m; x++) v[y * m + x] = 0.25 * (u[(y - 1) * m + x] + u[(y + 1) * m + x]);
    double *o = u; u = v; v = o;
  }
}
