// On the x87, arguments are rounded and registers spilled at each call that inlining would remove.
// flags: -mfpmath=387 -fno-tree-vectorize
// levels: -O2
#include <stdio.h>
#include <stdlib.h>

#define MAKER(name, element)                                                                       \
    int *name(const int *x, int n)                                                                 \
    {                                                                                              \
        int *result = malloc(n * sizeof *result);                                                  \
        for (int i = 0; i < n; i++)                                                                \
            result[i] = element;                                                                   \
        return result;                                                                             \
    }

#define READER(name, type)                                                                         \
    int name(const int *x, int n)                                                                  \
    {                                                                                              \
        type mean = 0, squares = 0;                                                                \
        for (int i = 0; i < n; i++)                                                                \
            mean += x[i];                                                                          \
        mean /= n;                                                                                 \
        for (int i = 0; i < n; i++)                                                                \
            squares += (x[i] - mean) * (x[i] - mean);                                              \
        return squares / n;                                                                        \
    }

MAKER(tripled, x[i] * 3)
MAKER(scaled, x[i] * 0.3f)
READER(spread, int)
READER(real_spread, float)

__attribute__((noipa)) static int in_maker(const int *x, int n)
{
    int *t = scaled(x, n); // remark: missed: affopt-forward: .*x87
    int result = spread(t, n);
    free(t);
    return result;
}

__attribute__((noipa)) static int in_reader(const int *x, int n)
{
    int *t = tripled(x, n); // remark: missed: affopt-forward: .*x87
    int result = real_spread(t, n);
    free(t);
    return result;
}

__attribute__((noipa)) static float in_caller(const int *x, int n, float weight)
{
    weight /= 3;
    int *t = tripled(x, n); // remark: missed: affopt-forward: .*x87
    int result = spread(t, n);
    free(t);
    return result * weight;
}

__attribute__((noipa)) static int nowhere(const int *x, int n)
{
    int *t = tripled(x, n); // remark: inlined the functions
    int result = spread(t, n);
    free(t);
    return result;
}

int main(void)
{
    static const int x[100] = {1, 20, 300};
    printf("%d %d %a %d\n", in_maker(x, 100), in_reader(x, 100), in_caller(x, 100, 1),
           nowhere(x, 100));
}
