// GCC moves the subtraction past the release, so both pointers are used after the region.
// want: forward
#include "../support/arena.h"

KERNEL long kernel(size_t n, const unsigned *a, unsigned *b, int wants_length)
{
    if (n < 1)
        return -1;
    unsigned *t = malloc(sizeof *t * n), *end = t;
    for (size_t i = 0; i < n; i++)
        *end++ = a[i] * 3;
    for (size_t i = 0; i < n; i++)
        b[i] += t[i];
    long length = end - t;
    free(t);
    report("between", n);
    return wants_length ? length : 0;
}

int main(void)
{
    LENGTHS(printf("%ld\n", kernel(n, A, B, 1)));
}
