// Giving a slot back would also give back the function's own variable-length array.
#include <stdio.h>
#include <stdlib.h>

__attribute__((noipa)) static unsigned walk(int depth, int n)
{
    volatile unsigned own[n];
    own[depth % n] = depth;
    unsigned *buffer = malloc(n * sizeof *buffer); // remark: its own alloca
    for (int i = 0; i < n; i++)
        buffer[i] = depth * i + 1;
    unsigned total = buffer[depth % n];
    free(buffer);
    if (depth)
        total += walk(depth - 1, n);
    return total * 3 + own[depth % n];
}

int main(void)
{
    printf("%u\n", walk(50, 5));
}
