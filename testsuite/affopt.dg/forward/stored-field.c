// A field gives back what the path has stored in it, unless another store may have come between.
#include <stdio.h>
#include <stdlib.h>

struct row {
    long n;
    float *data;
};

__attribute__((noipa)) static void unknown(void) {}

#define KERNEL(name, between)                                                                      \
    __attribute__((noipa)) static void name(struct row *r, struct row *other, long *counts,        \
                                            long n, int flag, const float *a, float *b)            \
    {                                                                                              \
        float *t = malloc(n * sizeof *t);                                                          \
        for (long i = 0; i < n; i++)                                                               \
            t[i] = a[2 * i];                                                                       \
        r->n = n;                                                                                  \
        between;                                                                                   \
        if (__builtin_expect(flag == 7, 0))                                                        \
            unknown();                                                                             \
        for (long i = 0, end = r->n; i < end; i++)                                                 \
            b[i] += t[i];                                                                          \
        free(t);                                                                                   \
    }

KERNEL(plain, r->data = b) // remark: forward: reads of
KERNEL(other_struct, other->n = n / 2)
KERNEL(one_arm, if (a[1] > 0) r->n = n / 2)
KERNEL(loop_between, for (long i = 0; i < n; i++) counts[i * flag] = n / 2 + (i & 1))
KERNEL(block_between, __builtin_memset(counts, 0, flag))

static float a[400], b[200];

static void show(void)
{
    double sum = 0;
    for (int i = 0; i < 200; i++)
        sum += b[i] * i;
    printf("%a\n", sum);
}

int main(void)
{
    struct row r;
    for (int i = 0; i < 400; i++)
        a[i] = i % 13;
    plain(&r, &r, &r.n, 200, 0, a, b);
    other_struct(&r, &r, &r.n, 200, 0, a, b);
    one_arm(&r, &r, &r.n, 200, 0, a, b);
    one_arm(&r, &r, &r.n, 190, 0, a + 12, b);
    loop_between(&r, &r, &r.n, 200, 0, a, b);
    block_between(&r, &r, &r.n, 200, 8, a, b);
    show();
}
