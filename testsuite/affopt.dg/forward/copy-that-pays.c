// A packed panel that every row reads again stays.
#include "../support/arena.h"

KERNEL void product(int n, const unsigned *a, const unsigned *b, unsigned *c)
{
    unsigned *packed = malloc(sizeof *packed * n * n);
    for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++) // remark: missed: affopt-forward: the copy makes
            packed[j * n + k] = b[k * n + j];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            unsigned sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * packed[j * n + k];
            c[i * n + j] = sum;
        }
    free(packed);
}

int main(void)
{
    SIDES(product(n, A, B, C));
}
