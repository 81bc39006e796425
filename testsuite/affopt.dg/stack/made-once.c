// An allocation that runs once in the program gets no guard. One in a loop, or in a callee, does.
#include <stdio.h>
#include <stdlib.h>

volatile int g_count = 20;

static inline __attribute__((always_inline)) int use(int *values, int n)
{
    if (!values)
        abort();
    for (int i = 0; i < n; i++)
        values[i] = i * g_count;
    int chosen = values[g_count % n];
    free(values);
    return chosen;
}

__attribute__((noinline)) int callee(int n)
{
    return use(malloc(n * sizeof(int)), n); // remark: optimized: affopt-stack: .*at most
}

int main(void)
{
    int n = g_count + 3;
    int sum = use(malloc(n * sizeof(int)), n); // remark: missed: affopt-stack: .*runs only once
    sum += use(malloc(100), 25);               // remark: optimized: affopt-stack: .*100 bytes
    for (int k = 1; k < n; k++)
        sum += use(malloc(g_count * sizeof(int)), 7); // remark: optimized: affopt-stack: .*at most
    printf("%d\n", sum + callee(n));
    return 0;
}
