// Two functions of this unit call each other with a buffer live, whichever is compiled first.
// never: stack
// stack-kib: 512
#include <stdio.h>
#include <stdlib.h>

#define STEP(name, other)                                                                          \
    __attribute__((noinline, noclone)) static unsigned name(int depth, int n)                      \
    {                                                                                              \
        unsigned *buffer = malloc(n * sizeof *buffer);                                             \
        for (int i = 0; i < n; i++)                                                                \
            buffer[i] = depth * i + __LINE__;                                                      \
        unsigned result = buffer[(depth ? other(depth - 1, n) : 1) % n];                           \
        free(buffer);                                                                              \
        return result;                                                                             \
    }

static unsigned odd(int depth, int n);
STEP(even, odd)
STEP(odd, even)

int main(void)
{
    volatile int n = 9;
    printf("%u\n", even(3000, n));
}
