/* Three arrays side by side, to call kernels with disjoint and overlapping arguments. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noipa)) static

enum { LENGTH = 40000 };
static unsigned arena[3 * LENGTH];
static unsigned *const A = arena, *const B = arena + LENGTH, *const C = arena + 2 * LENGTH;

KERNEL void reset(void)
{
    for (unsigned i = 0; i < 3 * LENGTH; i++)
        arena[i] = (i + 1) * (i + 7) * 2654435761u >> 7;
}

KERNEL void report(const char *call, int n)
{
    unsigned hash = 1;
    for (volatile int i = 0; i < 3 * LENGTH; i++)
        hash = (hash ^ hash >> 13) * 31 + arena[i];
    printf("%s, n=%d: %u\n", call, n, hash);
}

#define WITH_SIZES(call, ...)                                                                      \
    do {                                                                                           \
        static const volatile int sizes[] = {__VA_ARGS__};                                         \
        for (unsigned s = 0; s < sizeof sizes / sizeof *sizes; s++) {                              \
            int n = sizes[s];                                                                      \
            reset();                                                                               \
            call;                                                                                  \
            report(#call, n);                                                                      \
        }                                                                                          \
    } while (0)

/* Run `call` with each size `n`: lengths around the ends of strips, or sides of an image. */
#define LENGTHS(call) WITH_SIZES(call, 0, 1, 2, 37, 1023, 1024, 1025, 9001)
#define SIDES(call) WITH_SIZES(call, 0, 1, 2, 3, 8, 37, 131)
