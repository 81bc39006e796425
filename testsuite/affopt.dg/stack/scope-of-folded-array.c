// GCC makes a fixed array of a short VLA, but its scope still ends by resetting the stack pointer.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noipa)) static void unknown(void) {}

__attribute__((noinline)) static int sum(const char *p, int n)
{
    volatile char scratch[2048];
    int total = 0;
    for (int i = 0; i < 2048; i++)
        scratch[i] = 0;
    for (int i = 0; i < n; i++)
        total += p[i] + scratch[i];
    return total;
}

__attribute__((noipa)) static int made_in_scope(int n)
{
    char *p;
    int length = 8;
    unknown();
    {
        char seed[length];
        memset(seed, n, length);
        p = malloc(n); // remark: missed: affopt-stack: .*its own alloca
        memset(p, sum(seed, length) | 1, n);
    }
    int total = sum(p, n);
    free(p);
    return total;
}

__attribute__((noipa)) static int without_scope(int n)
{
    unknown();
    char *p = malloc(n); // remark: optimized: affopt-stack
    memset(p, 1, n);
    int total = sum(p, n);
    free(p);
    return total;
}

int main(void)
{
    printf("%d %d\n", made_in_scope(100), without_scope(100));
}
