// Elements that one iteration hands to the next are loaded again, unless they may have changed.
#include "../support/arena.h"

KERNEL void kernel(int n, const unsigned *a, unsigned *b, unsigned *c)
{
    unsigned older = 7, old = 9;
    for (int i = 0; i < n; i++) { // remark: loop vectorized
        unsigned next = a[i];
        b[i] = older * 3 + old * 5 + next;
        older = old;
        old = next;
    }
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        c[i] += b[i];
}

KERNEL void in_place(int n, unsigned *a, unsigned *c)
{
    unsigned old = 9;
    for (int i = 0; i < n; i++) {
        unsigned next = a[i];
        a[i] = old * 5 + next;
        old = next;
    }
    for (int i = 0; i < n; i++) // remark: optimized: affopt-fuse
        c[i] += a[i];
}

int main(void)
{
    LENGTHS(kernel(n, A, B, C));
    LENGTHS(kernel(n, A, A, C));
    LENGTHS(in_place(n, A, C));
}
