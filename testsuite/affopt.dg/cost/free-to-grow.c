// -O3 asks for speed at any size.
// levels: -O3
// expect: compiles
// no-remark: missed: affopt-.*-O2
void work(float *);

void many_stages(int n, float *x, float *r, float *p)
{
    work(p), work(x), work(r);
    for (int i = 0; i < n; i++)
        x[i] += 2 * p[i];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        r[i] -= 3 * p[i];
    work(p), work(x), work(r);
}
