// The first row's source changes along the row, so its loads cannot become one with a row offset.
// levels: -O2
#include "../support/arena.h"

#define PIXELS for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)

KERNEL void kernel(int w, int h, int split, const unsigned *in, unsigned *sum, unsigned *out)
{
    PIXELS
        sum[y * w + x] += in[y * w + x];
    PIXELS // remark: optimized: affopt-fuse
        out[y * w + x] = sum[y * w + x] ^ in[(y >= 1 ? y - 1 : x < split ? 1 : 2) * w + x];
}

int main(void)
{
    SIDES(kernel(n + 90, n, 40, A, B, C));
    SIDES(kernel(n + 90, n, 0, A, B, C));
}
