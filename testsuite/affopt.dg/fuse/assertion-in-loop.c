// The guard checks once that an assertion holds throughout; if it does not, the fallback fails it.
#include <setjmp.h>
#include "../support/arena.h"

static jmp_buf failed;

KERNEL void kernel(int n, int size, unsigned *a, unsigned *b)
{
    for (int i = 0; i < n; i++)
        b[i] = a[i] * 3;
    for (int i = 0; i < n; i++) { // remark: optimized: affopt-fuse
        if (i >= size)
            longjmp(failed, 1);
        a[i] += b[i];
    }
}

KERNEL void call(int n, int size)
{
    if (!setjmp(failed))
        kernel(n, size, A, B);
}

int main(void)
{
    LENGTHS(call(n, n));
    LENGTHS(call(n, n - 1));
    LENGTHS(call(n, n / 2));
}
