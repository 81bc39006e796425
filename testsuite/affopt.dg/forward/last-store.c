// A load gets what was stored last, which need not be the nearest store above it.
#include "../support/arena.h"

KERNEL void stored_in_each_row(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc((n + 1) * sizeof *t);
    for (int y = 0; y < n; y++)
        for (int x = 0; x < n; x++)
            t[x] = (unsigned short)a[y * n + x];
    for (int x = 0; x < n; x++)
        b[x] += t[x];
    free(t);
}

KERNEL void stored_by_the_iteration_before(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc((n + 2) * sizeof *t);
    for (int i = 0; i < n + 2; i++)
        t[i] = a[i];
    for (int i = 0; i < n; i++) {
        b[i] += t[i];
        t[i + 2] = b[i] * 3;
    }
    free(t);
}

KERNEL void stored_twice_in_one_loop(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc((n + 2) * sizeof *t);
    for (int i = 0; i < n; i++) {
        t[i + 1] = (unsigned short)a[i];
        t[i] = b[i] * 3;
    }
    for (int i = 1; i < n; i++)
        b[i] += t[i];
    free(t);
}

KERNEL void stored_under_a_condition(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc((n + 1) * sizeof *t);
    for (int i = 0; i < n; i++)
        t[i] = a[i];
    for (int i = 0; i < n; i++)
        if (b[i] & 1)
            t[i] = 7;
    for (int i = 0; i < n; i++)
        b[i] += t[i];
    free(t);
}

KERNEL void border_from_the_first_store(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc((n + 1) * sizeof *t);
    for (int i = 0; i < n; i++)
        t[i] = a[2 * i];
    for (int i = 1; i < n; i++)
        t[i] = a[i] * 3;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        b[i] += t[i];
    free(t);
}

int main(void)
{
    SIDES(stored_in_each_row(n, A, B));
    LENGTHS(stored_by_the_iteration_before(n, A, B));
    LENGTHS(stored_twice_in_one_loop(n, A, B));
    LENGTHS(stored_under_a_condition(n, A, B));
    LENGTHS(border_from_the_first_store(n, A, B));
}
