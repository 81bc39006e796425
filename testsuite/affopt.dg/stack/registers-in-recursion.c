// GCC cannot make scalars of accesses that overlap in part, or of a variable whose address is
// compared. Such a variable would stay in every frame of the recursion.
// stack-kib: 2048
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile long sink;

__attribute__((noipa)) static void overlapping(int depth)
{
    char *p = calloc(256, 1); // no-remark: to registers
    uint64_t word = depth;
    if (depth & 1)
        memcpy(p, &word, 8);
    if (depth & 2)
        memcpy(p + 8, &word, 8);
    memcpy(&word, p + 4, 8);
    free(p);
    sink += word;
    if (depth)
        overlapping(depth - 1);
    sink++;
}

__attribute__((noipa)) static void compared(int depth, const long *other)
{
    long *p = calloc(32, sizeof *p); // no-remark: to registers
    if (depth & 1)
        p[3] = sink;
    sink += p[3] % 3 + ((uintptr_t)(p + 3) == (uintptr_t)other);
    free(p);
    if (depth)
        compared(depth - 1, other);
    sink++;
}

__attribute__((noipa)) static void apart(int depth)
{
    long *p = calloc(32, sizeof *p); // remark: to registers
    if (!p)
        abort();
    if (depth & 1)
        p[3] = sink;
    sink += p[3] % 3;
    free(p);
    if (depth)
        apart(depth - 1);
    sink++;
}

int main(void)
{
    overlapping(15000);
    compared(15000, NULL);
    apart(15000);
    printf("%ld\n", sink);
}
