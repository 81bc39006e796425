// A scope starts before its array is declared. A call in that part must not have the array of an
// earlier iteration above it.
// stack-kib: 2048
// outputs-only-on-gcc: 11
#include <stdio.h>
#include <string.h>

static volatile int last_round = 2;

__attribute__((noipa)) static int use(char *array, int n)
{
    memset(array, 1, n);
    return array[n / 2];
}

__attribute__((noipa)) static int before_array(int depth, int n, int rounds)
{
    int total = 0;
    for (int i = 0; i < rounds; i++) {
        if (i == 1 && depth)
            total += before_array(depth - 1, n, rounds);
        char array[n]; // remark: missed: affopt-hoist: .*take stack from a call
        total += use(array, n);
    }
    return total;
}

__attribute__((noipa)) static int between_arrays(int depth, int n, int rounds)
{
    int total = 0;
    for (int i = 0; i < rounds; i++) {
        char small[rounds];
        total += use(small, rounds);
        if (i == 1 && depth)
            total += between_arrays(depth - 1, n, rounds);
        char array[n]; // remark: missed: affopt-hoist: .*take stack from a call
        total += use(array, n);
    }
    return total;
}

__attribute__((noipa)) static int on_the_way_out(int depth, int n, int rounds)
{
    int total = 0;
    for (int i = 0; i < rounds; i++) {
        if (total & 1) // keeps GCC from rotating the loop
            last_round = 2;
        if (i == last_round && depth)
            return on_the_way_out(depth - 1, n, rounds) % 1000 + 1;
        char array[n]; // remark: optimized: affopt-hoist
        total += use(array, n);
    }
    return total;
}

int main(void)
{
    printf("%d\n", before_array(500, 20000, 4));
    printf("%d\n", between_arrays(500, 20000, 4));
    printf("%d\n", on_the_way_out(500, 20000, 4));
}
