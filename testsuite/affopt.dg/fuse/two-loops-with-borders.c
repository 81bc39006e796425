// The rows fuse, but each keeps its own loop: one body would be copied for the borders of both.
// remark: optimized: affopt-fuse
#include "../support/arena.h"

#define PIXELS for (int y = 0; y < h; y++) for (int x = 0; x < w; x++)

KERNEL void kernel(int w, int h, const unsigned *in, unsigned *left, unsigned *right)
{
    PIXELS // remark: loop vectorized
        left[y * w + x] = in[y * w + x] ^ in[y * w + (x < 2 ? 0 : x - 2)];
    PIXELS // remark: loop vectorized
        right[y * w + x] = in[y * w + x] | in[y * w + (x + 2 < w ? x + 2 : w - 1)];
}

int main(void)
{
    SIDES(kernel(n + 90, n, A, B, C));
    SIDES(kernel(n, n + 1, A, B, A));
}
