// A loop over all pixels is cut into the rows of its neighbour.
// want: fuse forward
#include "../support/arena.h"

KERNEL void kernel(int width, int height, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc(sizeof *t * abs(width * height) + 1);
    memset(t, 0, sizeof *t * abs(width * height));
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            b[y * width + x] = a[y * width + x] * x;
    for (int i = 0; i < width * height; i++)
        b[i] += t[i] + i;
    free(t);
}

KERNEL void through_temporary(int width, int height, const unsigned *a, unsigned *b)
{
    unsigned *t = malloc(sizeof *t * width * height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            t[y * width + x] = a[y * width + x] * x;
    for (int i = 0; i < width * height; i++)
        b[i] += t[i];
    free(t);
}

int main(void)
{
    SIDES(kernel(n, n + 1, A, B));
    SIDES(kernel(-n, -n, A, B));
    SIDES(through_temporary(n, n + 1, A, B));
}
