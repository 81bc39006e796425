// The buffer is used again if it is large enough, between iterations that fit on the stack.
// want: stack hoist
// at-most: heap-calls 0.1
#include "support/leaks.h"
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static unsigned kernel(const int *sizes, int rounds, int stop)
{
    unsigned total = 0;
    for (int round = 0; round < rounds; round++) {
        int n = sizes[round % 6];
        unsigned *buffer = calloc(n, sizeof *buffer);
        for (int i = 1; i < n; i++)
            buffer[i] += buffer[i / 2] + total + i;
        total += buffer[n - 1];
        if (round == stop) {
            total += buffer[total % n];
            free(buffer);
            return total;
        }
        free(buffer);
    }
    return total;
}

int main(void)
{
    static const int sizes[] = {3000, 5, 9000, 2000, 7, 20000};
    unsigned total = 0;
    size_t before = heap_in_use();
    for (int stop = 200; stop < 206; stop++)
        total += kernel(sizes, 205, stop);
    int leaked = heap_in_use() > before + 5000;
    printf("%u %d\n", total, leaked);
}
