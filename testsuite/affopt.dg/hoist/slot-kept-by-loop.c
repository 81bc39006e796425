// A loop keeps a stack slot as it would a heap buffer, and no way out hands the slot to free.
// want: stack hoist
// at-most: heap-calls 0.2
#include "support/leaks.h"
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static unsigned kernel(int rounds, int n, int stop_in, int stop_after)
{
    unsigned total = 1;
    for (int round = 0; round < rounds; round++) {
        unsigned *counts = calloc(n, sizeof *counts);
        if (!counts)
            abort();
        for (int i = 0; i < n; i++)
            counts[(total + i * i) % n] += i;
        total += counts[total % n];
        if (round == stop_in) {
            total ^= counts[round % n];
            free(counts);
            return total;
        }
        free(counts);
        if (round == stop_after)
            break;
    }
    return total;
}

int main(void)
{
    static const int sizes[] = {1, 7, 256, 257, 5000};
    puts("totals");
    size_t before = heap_in_use();
    for (int s = 0; s < 5; s++)
        printf("%u %u %u %u %u\n", kernel(0, sizes[s], -1, -1), kernel(200, sizes[s], -1, -1),
               kernel(200, sizes[s], 0, -1), kernel(200, sizes[s], 50, -1),
               kernel(200, sizes[s], -1, 50));
    printf("leaked: %d\n", heap_in_use() > before + 10000);
}
