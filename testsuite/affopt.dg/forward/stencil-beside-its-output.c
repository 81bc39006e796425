// A condition keeps the stencil within its image, so the guard holds for adjacent images.
// at-most: heap-bytes 0.2
#include "../support/arena.h"

KERNEL void kernel(int w, int h, const unsigned *in, unsigned *out)
{
    unsigned *t = malloc(sizeof *t * w * h);
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            t[y * w + x] = in[(y < h - 1 ? y + 1 : y) * w + x] * 3 + in[y * w + x];
    for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
            out[y * w + x] += t[y * w + x];
    free(t);
}

int main(void)
{
    WITH_SIZES(kernel(n, n, A, A + n * n), 150, 199);
}
