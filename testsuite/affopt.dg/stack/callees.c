// Summaries see through recursion, and say nothing of a body that can be replaced.
// args: dump
#include "support/scrub.h"
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CALLED __attribute__((noinline, noclone)) static
#define KERNEL __attribute__((noipa)) static

static int *kept;

CALLED int fold(int *values, int n)
{
    if (n < 2)
        return values[0] = n + 4;
    int left = fold(values, n / 2);
    return left * 3 ^ fold(values + n / 2, n - n / 2);
}

// Only the third level of the recursion keeps what the first was given.
CALLED void rotate(int *a, int *b, int *c, int depth)
{
    *a = depth;
    kept = c;
    if (depth)
        rotate(c, a, b, depth - 1);
    *b += 1;
}

CALLED int *identity(int *p)
{
    *p = 11;
    return p;
}

CALLED void variadic(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    kept = va_arg(arguments, int *);
    *kept = count;
    va_end(arguments);
}

CALLED void as_integer(uintptr_t address)
{
    kept = (int *)address;
    *kept = 13;
}

__attribute__((weak)) void replaceable(int *p)
{
    *p = 1;
}

KERNEL int recursive_callee(int n)
{
    int *buffer = malloc(n * sizeof *buffer); // remark: optimized: affopt-stack
    int result = fold(buffer, n);
    free(buffer);
    return result;
}

KERNEL void kept_deep_down(int n)
{
    static int b, c;
    rotate(malloc(n), &b, &c, 2); // remark: may keep it \('rotate'\)
}

KERNEL void kept_result(int n)
{
    kept = identity(malloc(n)); // remark: address is stored
}

KERNEL void kept_from_ellipsis(int n)
{
    variadic(12, malloc(n)); // remark: may keep it
}

KERNEL void kept_as_integer(int n)
{
    as_integer((uintptr_t)malloc(n)); // remark: may keep it
}

KERNEL void kept_by_assembly(int n)
{
    int *buffer = malloc(n); // remark: inline assembly
    *buffer = 14;
    __asm__("" : "=r"(kept) : "0"(buffer) : "memory");
}

KERNEL int weak_callee(int n)
{
    int *buffer = malloc(n); // remark: can be interposed \('replaceable'\)
    replaceable(buffer);
    int result = *buffer;
    free(buffer);
    return result;
}

KERNEL int resized(int n)
{
    int *buffer = malloc(n); // remark: resized with realloc
    *buffer = 15;
    buffer = realloc(buffer, 2 * n);
    int result = *buffer;
    free(buffer);
    return result;
}

int main(void)
{
    static void (*const keepers[])(int) = {kept_deep_down, kept_result, kept_from_ellipsis,
                                           kept_as_integer, kept_by_assembly};
    for (size_t k = 0; k < sizeof keepers / sizeof *keepers; k++) {
        keepers[k](8);
        scrub_stack();
        printf("%d\n", *kept);
    }
    printf("%d %d %d %d\n", recursive_callee(9), recursive_callee(900), weak_callee(8), resized(8));
}
