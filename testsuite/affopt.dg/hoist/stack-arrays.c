// Which variable-length arrays and allocas one loop's iterations can share.
// stack-kib: 1024
#include <alloca.h>
#include <stdio.h>

#define KERNEL __attribute__((noipa)) static unsigned

static inline unsigned stir(unsigned *array, int n, unsigned seed)
{
    array[seed % n] = seed;
    array[n - 1] = seed * 3;
    return ((volatile unsigned *)array)[seed % n] + 1;
}

KERNEL left_from_inside(int rounds, int n)
{
    unsigned total = 0;
    for (int outer = 0; outer < 50; outer++)
        for (int round = 0; round < rounds; round++) {
            unsigned first[n + outer]; // remark: optimized: affopt-hoist
            unsigned second[n];        // remark: optimized: affopt-hoist
            total += stir(first, n, total) + stir(second, n, round);
            if (total % 13 == 0) {
                printf("%u\n", first[n - 1]);
                break;
            }
        }
    return total;
}

KERNEL growing(int rounds)
{
    unsigned total = 0;
    for (int n = 1; n < rounds; n++) {
        unsigned array[n]; // remark: size may change
        total += stir(array, n, total);
    }
    return total;
}

KERNEL in_turn(int rounds, int n)
{
    unsigned total = 0;
    for (int round = 0; round < rounds; round++) {
        {
            unsigned first[n]; // remark: not all made together
            total += stir(first, n, total);
        }
        unsigned second[n];
        total += stir(second, n, total);
    }
    return total;
}

KERNEL before_call(int rounds, int n)
{
    unsigned total = 0;
    for (int round = 0; round < rounds; round++) {
        {
            unsigned array[n]; // remark: take stack from a call
            total += stir(array, n, total);
        }
        total += in_turn(1, n);
    }
    return total;
}

KERNEL allocas(int rounds, int n)
{
    unsigned total = 0;
    for (int round = 0; round < rounds; round++)
        total += stir(alloca(n * sizeof total), n, total); // remark: optimized: affopt-hoist
    return total;
}

KERNEL earlier_alloca_is_read(int rounds, int n)
{
    unsigned total = 0;
    unsigned *earlier = NULL;
    for (int round = 0; round < rounds; round++) {
        unsigned *array = alloca(n * sizeof *array); // remark: earlier iteration
        total += stir(array, n, total) + (earlier ? earlier[n - 1] : 0);
        earlier = array;
    }
    return total;
}

int main(void)
{
    printf("%u\n", left_from_inside(9, 20000));
    printf("%u %u %u\n", growing(5000), in_turn(9, 150000), before_call(9, 150000));
    printf("%u %u\n", allocas(20, 100), earlier_alloca_is_read(20, 100));
}
