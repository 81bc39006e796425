// A recursive function gives its slots back before it recurses, also from inside a loop.
// want: stack
// at-most: heap-calls 0.01
// stack-kib: 512
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static unsigned walk(int depth, int n)
{
    unsigned total = depth;
    for (int round = 0; round < 3; round++) {
        unsigned *first = malloc(n * sizeof *first);
        unsigned *second = calloc(n, sizeof *second);
        for (int i = 0; i < n; i++)
            second[total % n] += first[i] = total * i + 1;
        total += first[total % n] + second[total % n] + second[0];
        free(first);
        if (depth && round == depth % 3)
            total += walk(depth - 1, n);
        free(second);
    }
    return total;
}

int main(void)
{
    printf("%u %u\n", walk(2000, 7), walk(2000, 200));
}
