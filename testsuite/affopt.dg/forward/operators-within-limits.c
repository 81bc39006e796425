// The functions around a temporary are inlined only where GCC's own rules allow it.
// expect: compiles
// flags: --param large-function-insns=150
#include <stdlib.h>

#define MAKER(name)                                                                                \
    int *name(const int *x, int n)                                                                 \
    {                                                                                              \
        int *result = malloc(n * sizeof *result);                                                  \
        for (int i = 0; i < n; i++)                                                                \
            result[i] = x[i] + x[i] / 3 + x[i] % 7 + x[i] / 11 + x[i] % 13 + n / x[i];             \
        return result;                                                                             \
    }

#define READER(name, bytes)                                                                        \
    int name(const int *x, int n)                                                                  \
    {                                                                                              \
        char seen[bytes] = {0};                                                                    \
        int count = 0;                                                                             \
        for (int i = 0; i < n; i++)                                                                \
            count += !seen[x[i] % bytes]++ + x[i] / 5 + x[i] % 9 + n / x[i];                       \
        return count;                                                                              \
    }

#define USE(maker, reader) ({ int *t = maker(x, n); int r = reader(t, n); free(t); r; })

MAKER(plain)
__attribute__((weak)) MAKER(replaceable)
__attribute__((optimize("wrapv"))) MAKER(wrapping)
READER(small_table, 64)
READER(large_table, 4096)

int allowed(const int *x, int n)
{
    return USE(plain, small_table); // remark: inlined the functions
}

int frame_would_grow(const int *x, int n)
{
    return USE(plain, large_table); // remark: missed: affopt-forward: .*growth of the frame
}

int may_be_replaced(const int *x, int n)
{
    return USE(replaceable, small_table); // no-remark: inlined the functions
}

int has_other_flags(const int *x, int n)
{
    return USE(wrapping, small_table); // no-remark: inlined the functions
}

int would_grow(const int *x, int n)
{
    n += USE(plain, small_table); // remark: inlined the functions
    n += USE(plain, small_table);
    n += USE(plain, small_table);
    return USE(plain, small_table); // remark: missed: affopt-forward: .*growth of the caller
}
