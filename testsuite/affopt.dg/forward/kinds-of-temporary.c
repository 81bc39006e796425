// A VLA, a calloc whose zeros are read, an array of structs, and a copy in and out.
#include "../support/arena.h"

KERNEL void on_the_stack(int n, const unsigned *a, unsigned *b)
{
    unsigned t[n + 1];
    for (int i = 0; i < n; i++) // remark: optimized: affopt-forward: .*scalar
        t[i] = a[i] * 3;
    for (int i = 0; i < n; i++)
        b[i] = t[i] * t[i];
}

KERNEL void zero_border(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = calloc(n + 2, sizeof *t);
    for (int i = 0; i < n; i++) // remark: optimized: affopt-forward: .*rolling buffer
        t[i + 1] = a[i] * 3;
    for (int i = 0; i < n; i++)
        b[i] = t[i] + t[i + 2];
    free(t);
}

KERNEL void of_structs(int n, const unsigned *a, unsigned *b)
{
    struct {
        unsigned sum, product;
    } *t = malloc(n * sizeof *t);
    for (int i = 0; i < n; i++) { // remark: optimized: affopt-forward: .*scalar
        t[i].sum = a[i] + a[i + 1];
        t[i].product = a[i] * a[i + 1];
    }
    for (int i = 0; i < n; i++)
        b[i] = t[i].sum ^ t[i].product;
    free(t);
}

KERNEL void in_and_out(int n, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc(n * sizeof *t);
    memcpy(t, a, n * sizeof *t); // remark: optimized: affopt-forward: .*allocation is gone
    for (int i = 0; i < n; i++)
        t[i] = t[i] * 3 + 1;
    memcpy(b, t, n * sizeof *t);
    free(t);
}

int main(void)
{
    LENGTHS(on_the_stack(n, A, B));
    LENGTHS(zero_border(n, A, B));
    LENGTHS(of_structs(n, A, B));
    LENGTHS(in_and_out(n, A, B));
    LENGTHS(in_and_out(n, A, A + 1));
}
