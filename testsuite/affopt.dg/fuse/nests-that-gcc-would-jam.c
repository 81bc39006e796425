// At -O3, unroll-and-jam would make the second nest take two rows at a time.
#include "../support/arena.h"

static unsigned first[200][200], second[200][200];

KERNEL void kernel(void)
{
    for (int i = 0; i < 200; i++)
        for (int j = 0; j < 200; j++)
            first[i][j] = arena[200 * i + j] * 3;
    for (int i = 1; i < 200; i++) // remark: optimized: affopt-fuse
        for (int j = 0; j < 200; j++)
            second[i][j] = first[i - 1][j] + first[i][j];
}

int main(void)
{
    WITH_SIZES((kernel(), memcpy(C, second, sizeof second)), 0);
}
