// A store that never runs must not be made: the element may be in read-only memory.
#include "../support/arena.h"

static const unsigned limit = 0xffffffff;

KERNEL void on_data(int n, unsigned *most, const unsigned *a)
{
    for (int i = 0; i < n; i++)
        if (a[i] > *most)
            *most = a[i];
}

KERNEL void on_counter(int n, unsigned *last, unsigned *a)
{
    for (int i = 0; i < n; i++) {
        a[i] += *last;
        if (i > 20000)
            *last = i;
    }
}

int main(void)
{
    LENGTHS(on_data(n, (unsigned *)&limit, A));
    LENGTHS(on_counter(n, (unsigned *)&limit, A));
}
