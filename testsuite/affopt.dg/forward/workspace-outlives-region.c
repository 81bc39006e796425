// A buffer from before the loops is a temporary only if nothing reads its contents later:
// neither the code after them, nor the loops themselves when they run again.
#include "../support/arena.h"

KERNEL void scratch(int n, unsigned *a)
{
    unsigned *t = malloc((n + 1) * sizeof *t);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < n; i++) // remark: optimized: affopt-forward: .*scalar
            t[i] = a[i] * 3;
        for (int i = 0; i < n; i++)
            a[i] += t[i];
        report("round", round);
    }
    free(t);
}

KERNEL void stale_tail(int n, unsigned *a)
{
    unsigned *t = malloc((n + 1) * sizeof *t);
    for (int fresh = n; fresh > n / 4; fresh /= 2) {
        for (int i = 0; i < fresh; i++)
            t[i] = a[i] * 3;
        for (int i = 0; i < n; i++)
            a[i] += t[i];
        report("fresh", fresh);
    }
    free(t);
}

KERNEL void skipped_producer(int n, unsigned *a, const volatile int *produces)
{
    unsigned *t = malloc((n + 1) * sizeof *t);
    for (int round = 0; round < 2; round++) {
        int count = produces[round] * n;
        report("round", round);
        for (int i = 0; i < count; i++)
            t[i] = a[i] * 3;
        for (int i = 0; i < n; i++)
            a[i] += t[i];
    }
    free(t);
}

KERNEL void read_later(int n, unsigned *a)
{
    unsigned t[9002];
    t[0] = 1;
    report("before", n);
    for (int i = 0; i < n; i++) // remark: missed: affopt-forward: .*used outside
        t[i] = a[i] * 3;
    for (int i = 0; i < n; i++)
        a[i] += t[i];
    report("between", n);
    a[0] = t[n / 2];
}

int main(void)
{
    LENGTHS(scratch(n, A));
    LENGTHS(stale_tail(n, A));
    LENGTHS(skipped_producer(n, A, (const int[]){1, 0}));
    LENGTHS(read_later(n, A));
}
