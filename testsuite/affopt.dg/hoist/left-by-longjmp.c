// A call between iterations may never come back, so the loop lets go of its buffer first.
#include "support/leaks.h"
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf recover;
static unsigned total;

__attribute__((noipa)) static void check(int round)
{
    if (round == 77)
        longjmp(recover, 1);
}

static inline void work(int n)
{
    unsigned *buffer = malloc(n * sizeof *buffer);
    for (int i = 0; i < n; i++)
        buffer[i] = total + i;
    total += buffer[total % n] + 1;
    free(buffer);
}

// remark: missed: affopt-hoist: between iterations
__attribute__((noipa)) static void checks_always(int n)
{
    for (int round = 0; round < n; round++) {
        work(n);
        check(round);
    }
}

// want: hoist
__attribute__((noipa)) static void checks_rarely(int n)
{
    for (int round = 0; round < n; round++) {
        work(n);
        if (__builtin_expect(round % 11 == 0, 0))
            check(round);
    }
}

int main(void)
{
    size_t before = heap_in_use();
    if (!setjmp(recover))
        checks_always(5000);
    if (!setjmp(recover))
        checks_rarely(5000);
    int leaked = heap_in_use() > before + 5000;
    printf("%u %d\n", total, leaked);
}
