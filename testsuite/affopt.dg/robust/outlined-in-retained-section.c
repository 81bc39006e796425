// The fast path of a retained function joins its section without a warning.
// flags: -Werror
// expect: compiles
__attribute__((used, retain, section("kernels"))) void sums(int n, double *a, double *b, double *c)
{
    for (int j = 0; j < n; j++) {
        double s = 0;
        for (int i = 0; i < n; i++)
            s += b[i * n + j] * a[i];
        c[j] = s;
    }
}
