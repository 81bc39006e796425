// Rows become one loop only if they are contiguous and do not depend on each other.
// flags: -ftree-vectorize
#include "../support/arena.h"

KERNEL void alone(int n, int m, const int *layout, unsigned *a, const unsigned *b)
{
    int pitch = *layout;
    for (int i = 0; i < n; i++) // remark: optimized: affopt-stride: contiguous rows
        for (int j = 0; j < m; j++)
            a[i * pitch + j] += b[i * pitch + j];
}

KERNEL void fused(int n, int m, int pitch, unsigned *a, unsigned *b)
{
    for (int i = 0; i < n; i++) // remark: optimized: affopt-stride: contiguous rows
        for (int j = 0; j < m; j++)
            a[i * pitch + j] += b[i * pitch + j];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            b[i * pitch + j] ^= a[i * pitch + j];
}

KERNEL void from_row_above(int n, int m, unsigned *a)
{
    for (int i = 1; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i * m + j] += a[(i - 1) * m + j];
}

KERNEL void with_column(int n, int m, unsigned *a)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i * m + j] += j;
}

int main(void)
{
    SIDES(alone(n, 3, &(int){3}, A, B));
    SIDES(alone(n, 3, &(int){4}, A, B));
    SIDES(fused(n, 3, 3, A, B));
    SIDES(fused(n, 3, 4, A, B));
    SIDES(fused(n, 3, 2, A, B));
    SIDES(from_row_above(n, 2, A));
    SIDES(with_column(n, 3, A));
}
