// Two buffers trade places, so each free may be given either slot, or the heap.
// want: stack
// at-most: heap-calls 0.05
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static unsigned kernel(int n, int m, int steps)
{
    unsigned *old = calloc(n, sizeof *old);
    unsigned *new = malloc(m * sizeof *new);
    for (int t = 0; t < steps; t++) {
        for (int i = 0; i < 8; i++)
            new[i] = old[7 - i] * 3 + i + t;
        unsigned *spare = old;
        old = new;
        new = spare;
    }
    unsigned result = old[5];
    free(old);
    free(new);
    return result;
}

int main(void)
{
    unsigned total = 0;
    for (int i = 0; i < 4000; i++)
        total += kernel(i % 100 ? 8 : 5000, i % 70 ? 9 : 5000, i % 7);
    printf("%u\n", total);
}
