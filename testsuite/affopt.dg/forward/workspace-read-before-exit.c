// Only the last step, which leaves early, uses what the step before it left in w.
#include <stdio.h>
#include <stdlib.h>

enum {
    N = 100
};

__attribute__((noipa)) static void report(const long *p)
{
    printf("%ld %ld\n", p[1], p[N - 1]);
}

#define STEPS(name, seen)                                                                          \
    __attribute__((noipa)) static void name(int steps, const long *a, long *b)                     \
    {                                                                                              \
        long w[N];                                                                                 \
        for (int i = 0; i < N; i++)                                                                \
            w[i] = -1;                                                                             \
        for (int step = 0; step < steps; step++) {                                                 \
            long *t = malloc(sizeof *t * 2 * N);                                                   \
            for (int i = 0; i < N; i++)                                                            \
                t[i] = 3 * (seen)[i];                                                              \
            for (int i = 0; i < N; i++)                                                            \
                t[N + i] = 2 * a[i];                                                               \
            if (step == steps - 1) {                                                               \
                report(t);                                                                         \
                free(t);                                                                           \
                return;                                                                            \
            }                                                                                      \
            for (int i = 0; i < N; i++)                                                            \
                w[i] = a[i] * 5 + step;                                                            \
            for (int i = 0; i < N; i++)                                                            \
                b[i] += w[i];                                                                      \
            free(t);                                                                               \
        }                                                                                          \
    }

STEPS(carried, w) // no-remark: optimized: affopt-forward.*'w'
STEPS(fresh, b)   // remark: optimized: affopt-forward.*'w'

int main(void)
{
    static long a[N], b[N];
    for (int i = 0; i < N; i++)
        a[i] = i;
    carried(4, a, b);
    fresh(4, a, b);
    report(b);
}
