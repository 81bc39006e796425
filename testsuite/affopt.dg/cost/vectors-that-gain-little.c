// A loop is copied for its vectors only where they pay for the code.
// levels: -O2
// expect: compiles
#define TAP(k) (in[k] + in[-(k)]) * weight[k]
#define TAPS(k) TAP(k) + TAP(k + 1) + TAP(k + 2) + TAP(k + 3)

void short_filter(long n, const float *in, const float *weight, float *out)
{
    for (long i = 0; i < n; i++, in++) // remark: optimized: affopt-hoist
        out[i] = TAPS(1);
}

void long_filter(long n, const float *in, const float *weight, float *out)
{
    for (long i = 0; i < n; i++, in++) // remark: optimized: affopt-hoist
        out[i] = TAPS(1) + TAPS(5) + TAPS(9);
}

// Each vector that is loaded would serve one iteration.
void halving_filter(long n, const double *in, const double *weight, double *out)
{
    for (long i = 0; i < n; i++, in += 2) // no-remark: optimized: affopt
        out[i] = TAPS(1);
}

void wide_sum(long n, long *a, long step, long k)
{
    for (long i = 0; i < n; i++) // remark: optimized: affopt-stride
        a[i * step] += k;
}

void wide_product(long n, long *a, long step, long k)
{
    for (long i = 0; i < n; i++) // no-remark: optimized: affopt
        a[i * step] *= k;
}
