// A nested function reaches buffers through its parent's frame.
#include "support/scrub.h"
#include <stdio.h>
#include <stdlib.h>

static int *kept;

__attribute__((noipa)) static int kernel(int n)
{
    int *used = calloc(n, sizeof *used);   // remark: optimized: affopt-stack
    int *given = calloc(n, sizeof *given); // remark: may keep it
    __attribute__((noinline, noclone)) void step(int k)
    {
        used[k] = given[k] = used[k / 2] + k;
        kept = given;
    }
    for (int k = 0; k < n; k++)
        step(k);
    int last = used[n - 1];
    free(used);
    return last;
}

int main(void)
{
    int last = kernel(9);
    scrub_stack();
    printf("%d %d\n", last, kept[7]);
}
