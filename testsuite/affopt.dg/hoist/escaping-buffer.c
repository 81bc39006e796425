// A buffer that unknown code sees is used again only after the loop itself has freed it.
// with: support/callees.c
// want: hoist
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

unsigned consume_block(unsigned *block, int n);

__attribute__((noipa)) static unsigned kernel(int rounds, int n)
{
    unsigned total = 0;
    for (int round = 0; round < rounds; round++) {
        unsigned *buffer = malloc(n * sizeof *buffer);
        for (int i = 0; i < n; i++)
            buffer[i] = total + i;
        if (round % 4 == 1) {
            total += consume_block(buffer, n);
            continue;
        }
        total += buffer[total % n];
        free(buffer);
    }
    return total;
}

// The block that the callee freed comes back from the second malloc, and is the caller's to keep.
__attribute__((noipa)) static unsigned address_comes_back(int rounds, int n, int small)
{
    unsigned total = 0;
    for (int round = 0; round < rounds; round++) {
        unsigned *buffer = malloc(n * sizeof *buffer); // no-remark: optimized: affopt-hoist
        memset(buffer, round, n * sizeof *buffer);
        if (round % 2) {
            total += consume_block(buffer, n);
            buffer = calloc(small, 1);
        }
        total += buffer[0];
        free(buffer);
    }
    return total;
}

int main(void)
{
    printf("%u %u\n", kernel(100, 3000), address_comes_back(100, 3000, 2000));
}
