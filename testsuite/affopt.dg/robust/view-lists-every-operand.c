// -fchecking compares the view with GCC's operand lists, here on the rarer kinds of operand.
// flags: -fchecking
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef long pair __attribute__((vector_size(2 * sizeof(long))));

struct named {
    char name[24];
    unsigned flag : 3;
};

__attribute__((noipa)) static int first_of(int n, ...)
{
    struct { char bytes[n]; } copy;
    va_list rest;
    va_start(rest, n);
    copy = va_arg(rest, __typeof__(copy));
    va_end(rest);
    return copy.bytes[0];
}

__attribute__((noipa)) static long kernel(int n, int k)
{
    struct { char bytes[n]; int after[n]; } *sized = calloc(2, sizeof *sized);
    struct named *named = malloc(n * sizeof *named); // remark: optimized: affopt-stack
    static long cells[4];
    long sum = 0;
    for (int i = 0; i < n; i++) {
        named[i] = (struct named){"short", i};
        sized[1].after[i] = "digits"[i % 6];
        sized[1].bytes[i] = (char)k;
        pair addresses = {(long)&cells[1], (long)&cells[i & 3]};
        sum += addresses[k & 1] - (long)cells;
        __asm__("" : "+m"(cells[i & 3]), "+r"(sum) : "r"(&cells[2]));
    }
    sized[0] = sized[1];
    sum += sized->after[k] + named[k].flag + named[k].name[k] + named[k].name[20];
    free(named);
    sum += first_of(n, *sized);
    free(sized);
    return sum;
}

int main(void)
{
    printf("%ld\n", kernel(9, 3));
    return 0;
}
