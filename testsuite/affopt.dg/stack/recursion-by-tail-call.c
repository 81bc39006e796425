// An alloca would turn these jumps into calls, a million deep.
// stack-kib: 256
#include <stdio.h>
#include <stdlib.h>

static unsigned (*volatile next)(unsigned, int, int);

__attribute__((noipa)) static unsigned step(unsigned total, int left, int n)
{
    unsigned *buffer = malloc(n * sizeof *buffer); // remark: tail call
    for (int i = 0; i < n; i++)
        buffer[i] = total * i + 1;
    total += buffer[total % n];
    free(buffer);
    return left ? next(total, left - 1, n) : total;
}

int main(void)
{
    next = step;
    printf("%u\n", step(1, 1000000, 5));
}

int fail(const char *message, int status) __attribute__((weak));

// A tail call that reports an error is not taken for part of a cycle.
int checked(int n)
{
    if (n < 1)
        return fail("no elements", 1);
    int *buffer = calloc(n, sizeof *buffer); // remark: optimized: affopt-stack
    for (int i = 1; i < n; i++)
        buffer[i] = buffer[i / 2] + i;
    int last = buffer[n - 1];
    free(buffer);
    return last;
}
