// An inline function with a section of its own can have an outlined fast path.
// flags: -fchecking
// expect: compiles
__attribute__((noinline, section("kernels"))) inline void sums(int n, double *a, double *b, double *c)
{
    for (int j = 0; j < n; j++) {
        double s = 0;
        for (int i = 0; i < n; i++)
            s += b[i * n + j] * a[i];
        c[j] = s;
    }
}

auto *keep = sums;
