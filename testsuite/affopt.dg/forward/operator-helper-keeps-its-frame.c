// An operator is inlined into a recursive caller, but not its helper with a table of 64 KiB.
// stack-kib: 8192
// levels: -O2
#include <stdio.h>
#include <stdlib.h>

static inline int looked_up(int key)
{
    volatile char table[65536];
    table[key & 65535] = (char)key;
    return table[key & 65535];
}

static int *shifted(const int *x, int n, int by)
{
    int *result = malloc(n * sizeof *result);
    by = looked_up(by);
    for (int i = 0; i < n; i++)
        result[i] = x[i] + by;
    return result;
}

int spread(const int *x, int n)
{
    int mean = 0, squares = 0;
    for (int i = 0; i < n; i++)
        mean += x[i];
    mean /= n;
    for (int i = 0; i < n; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return squares / n;
}

__attribute__((noipa)) static unsigned walk(const int *x, int n, int depth)
{
    if (!depth)
        return 0;
    int *moved = shifted(x, n, depth); // remark: inlined the functions
    unsigned here = spread(moved, n);
    free(moved);
    return here ^ 3 * walk(x, n, depth - 1);
}

int main(void)
{
    static const int x[100] = {1, 20, 300};
    printf("%u\n", walk(x, 100, 1000));
    return 0;
}
